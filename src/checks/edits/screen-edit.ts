import path from 'node:path';
import { type Change, compareSides } from '../../change/change.js';
import type { ChangedFile } from '../../change/files.js';
import { titleKey } from '../../model/leaf.js';
import { type Problem, wholeFile } from '../../model/problem.js';
import type { Rules } from '../../model/rules.js';
import type { Verdict } from '../../model/verdict.js';
import type { Project } from '../../project/project.js';
import { KINDS } from '../../reconcile/kinds.js';
import { verdictOf } from '../../reconcile/verdict.js';
import { readSide } from '../../scope/inventory.js';
import { overlayTree } from '../../scope/overlay-tree.js';
import { diskTree, type SourceTree } from '../../scope/source-tree.js';
import { createSuiteMemory } from '../../scope/suite-memory.js';
import type { Overlay } from '../../workspace/workspace.js';

/** The project before and after an edit, each as it differs from the user's work tree. */
export interface EditVersions {
  before?: Overlay;
  after?: Overlay;
}

function treeWith(overlay: Overlay, root: string): SourceTree {
  const texts = new Map<string, string | null>();
  for (const [file, content] of overlay)
    texts.set(path.join(root, file), content instanceof Uint8Array ? Buffer.from(content).toString() : content);
  return overlayTree(diskTree, texts);
}

/** Compares the two versions, without writing either. */
export async function changeOfEdit(project: Project, rules: Rules, versions: EditVersions): Promise<Change> {
  const { before = new Map(), after = new Map() } = versions;
  const files = [...new Set([...before.keys(), ...after.keys()])];
  const { root, config, cache } = project;
  const reading = {
    projectRoot: root,
    configDir: config.dir,
    rules,
    paths: [],
    cache,
    memory: createSuiteMemory(),
    checks: true,
  };
  const old = await readSide({ ...reading, tree: treeWith(before, root) });
  const now = await readSide({ ...reading, tree: treeWith(after, root) });
  return compareSides(old, now, { files });
}

/** A snapshot that exists is what its test expects, and no reading can tell a correction of it from a cover-up. */
function mayBeEdited({ file, role, status }: ChangedFile): boolean {
  return role === 'test' && (status === 'added' || !file.includes('-snapshots/'));
}

/**
 * What forbids an edit: a file that is not test code, or a test that is lost or weakened. `own` are the title keys of
 * the tests that the same piece of work wrote. Their expectations may still be corrected, but not weakened.
 */
export function objectionsTo(change: Change, own: Set<string>): Problem[] {
  const cause = 'the agent edited it, so none of that edit was applied';
  const forbidden = change.files.filter((file) => !mayBeEdited(file));
  const isCorrection = ({ kind, file, titlePath = [] }: Problem): boolean => {
    const origin = change.keptAs({ file, titlePath })?.before ?? { file, titlePath };
    return (kind === 'changed-expectation' || kind === 'changed-check') && own.has(titleKey(origin));
  };
  const asError = (problem: Problem): Problem =>
    KINDS[problem.kind].severity === 'warning' && !isCorrection(problem) ? { ...problem, alwaysError: true } : problem;
  // A new test with no assertion loses nothing. Its run will show it, and it can be repaired.
  const losses = change.problems.filter(({ kind }) => kind !== 'new-without-assertion');
  return [
    ...forbidden.map(({ file }): Problem => ({ kind: 'product-changed', ...wholeFile(file), cause })),
    ...losses.map(asError),
  ];
}

/**
 * Says whether `edit`, which is not on the disk yet, may be written. `originals` are the files as they were before the
 * whole piece of work. In a test that they held, only what the work added may be corrected.
 */
export async function screenOverlay(
  project: Project,
  rules: Rules,
  edit: Overlay,
  own = new Set<string>(),
  originals?: Overlay,
): Promise<Verdict> {
  const change = await changeOfEdit(project, rules, { after: edit });
  const correctable = new Set(own);
  if (originals && own.size > 0 && change.problems.length > 0) {
    const whole = await changeOfEdit(project, rules, { before: originals, after: edit });
    for (const { file, titlePath = [] } of whole.problems)
      if (whole.keptAs({ file, titlePath }))
        correctable.delete(titleKey(change.keptAs({ file, titlePath })?.before ?? { file, titlePath }));
  }
  return verdictOf({ static: true, problems: objectionsTo(change, correctable) });
}
