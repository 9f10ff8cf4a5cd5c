import path from 'node:path';
import { memoize } from '../../../model/collections.js';
import { LeafproofError } from '../../../model/errors.js';
import { isInstalled, relativePath, withinAny } from '../../../model/paths.js';
import { supportOf } from '../../../model/projects.js';
import type { Project } from '../../../project/project.js';
import { conductOf } from '../../../scope/bodies/conduct.js';
import { walkTestDir } from '../../../scope/collection/walk.js';
import { createInterpreter } from '../../../scope/interpreter/index.js';
import { createResolver } from '../../../scope/modules/resolver.js';
import { diskTree, type SourceTree } from '../../../scope/source-tree.js';
import { inventoryFor } from '../../scope.js';
import { conductViolations } from './conduct-rules.js';
import { layoutViolations, sharedState } from './layout-rules.js';
import type { Violation } from './score.js';

export interface SourceReview {
  files: string[];
  violations: Violation[];
  /** Files whose tests could not all be read. A review that has one does not pass. */
  unread: { file: string; reason: string }[];
}

/** Reviews `files`, which are relative to `root`. Those in `support` only set up, so they need check nothing. */
export function reviewFiles(
  tree: SourceTree,
  root: string,
  files: string[],
  support = new Set<string>(),
): SourceReview {
  // The version decides only which column a test is placed at.
  const interpreter = createInterpreter({
    tree,
    resolver: createResolver(tree),
    playwrightVersion: '1.65.0',
    unitTests: true,
  });
  const unread: SourceReview['unread'] = [];
  const found = files.flatMap((file) => {
    const absolute = tree.realPath(path.resolve(root, file));
    const spec = interpreter.loadSpec(absolute);
    const [gap] = spec?.run.registry.unresolved.values() ?? [];
    if (gap || !spec?.tests.size)
      unread.push({ file, reason: gap?.reason ?? (spec ? 'no test was found in it' : 'it does not parse') });
    if (!spec) return [];
    const shared = sharedState(spec);
    const ofTests = conductOf(spec, new Map(shared.map(({ binding, name }) => [binding, name]))).flatMap((conduct) =>
      conductViolations(conduct, absolute, !support.has(file) && !spec.tests.get(conduct.test)?.parked),
    );
    return [...layoutViolations(spec), ...shared, ...ofTests];
  });
  const linesOf = memoize((file) => tree.readText(file)?.split('\n') ?? []);
  const violations = found
    .filter(({ file }) => !isInstalled(relativePath(root, file)))
    .map(({ file, line, row, description }) => ({
      file: relativePath(root, file),
      line,
      row,
      description,
      code_snippet: linesOf(file)[line - 1]?.trim(),
    }));
  return { files, violations, unread };
}

/** Reviews the named files, and the specs that the config collects. Without a config, their names tell specs apart. */
export async function reviewSource(project: Project): Promise<SourceReview> {
  const { root, paths, config } = project;
  const named = paths.filter((each) => diskTree.kind(path.resolve(root, each)) === 'file');
  const inventory = config.file ? await inventoryFor(project, [], false) : undefined;
  const { leaves = [], unresolved = [], uncollected = [] } = inventory ?? {};
  const listed = inventory
    ? [...leaves, ...unresolved, ...uncollected].map(({ file }) => file)
    : walkTestDir(diskTree, root, true)
        .map((file) => relativePath(root, file))
        .filter((file) => /\.(spec|test)\.[cm]?[jt]sx?$/.test(file));
  const files = [...new Set([...named, ...listed.filter(withinAny(paths))])].sort();
  if (files.length === 0) throw new LeafproofError('usage', 'There is no spec file to review.');
  const supporting =
    inventory &&
    supportOf(
      inventory.rules.projects.map(({ id }) => id),
      inventory.rules,
    );
  const support = leaves.filter(({ projects }) => projects.length > 0 && projects.every((id) => supporting?.has(id)));
  const review = reviewFiles(diskTree, root, files, new Set(support.map(({ file }) => file)));
  for (const { file, line } of uncollected.filter((each) => files.includes(each.file)))
    review.violations.push({ file, line, row: 'C1', description: 'No project collects this file.' });
  return review;
}
