import type { BaselineEntry } from '../model/baseline.js';
import { byFile, groupBy } from '../model/grouping.js';
import type { Inventory, Leaf } from '../model/inventory.js';
import { identityOf, titleKey } from '../model/leaf.js';
import { atConfig, type Problem } from '../model/problem.js';
import type { Settings } from '../model/settings.js';
import { type Project, playwrightIn } from '../project/project.js';
import { selectLane } from '../reconcile/lanes/membership.js';
import { loadRules } from '../reporter/listing.js';
import { readSide, type Side, textIn } from '../scope/inventory.js';
import { diskTree } from '../scope/source-tree.js';
import { type Base, sideAtBase } from './base.js';
import { type Comparison, compareSuites } from './compare.js';

export interface ComparedSuite extends Comparison {
  before: Inventory;
  now: Inventory;
  /** The title keys of today's tests. */
  keys: Set<string>;
  /** The title keys of the base's tests that one of the base's lanes ran. */
  inLaneBefore: Set<string>;
  /** How many unresolved sites, and how many uncollected files, the base had for today's `file`, perhaps moved. */
  unresolvedAtBase(file: string): number;
  uncollectedAtBase(file: string): number;
}

type Test = Pick<Leaf, 'file' | 'titlePath'>;

function snapshotLosses(before: Inventory, now: Inventory): Problem[] {
  const ignored = (inventory: Inventory): string[] =>
    inventory.rules.projects.filter((each) => each.ignoresSnapshots).map(({ id }) => id);
  const projects = ignored(now).filter((id) => !ignored(before).includes(id));
  const detail = 'the config now ignores or updates snapshots, so their comparisons cannot fail';
  return projects.length > 0 ? [{ kind: 'loosened', ...atConfig(now), projects, detail }] : [];
}

/** Gives how many of the base's `places` are in a file of today, or in one with its text that is gone. */
function counterOf(places: { file: string }[], base: Side, head: Side): (file: string) => number {
  const inFile = byFile(places);
  const movedByText = groupBy(places, ({ file }) => (textIn(head, file) === undefined ? [textIn(base, file)] : []));
  return (file) => inFile(file).length + (movedByText.get(textIn(head, file))?.length ?? 0);
}

/** Compares the work tree with the base, under one config and set of constants. `lanes` are the base's lanes of it. */
export async function compareWithBase(
  project: Project,
  base: Base,
  lanes: Settings['lanes'] = {},
): Promise<ComparedSuite> {
  const { root: projectRoot, config, cache, constants: env } = project;
  const rules = loadRules(playwrightIn(project));
  // Neither side is narrowed: a test that moved out of the named paths was not removed.
  const today = readSide({ tree: diskTree, projectRoot, configDir: config.dir, rules, paths: [], env, cache });
  const [head, { side, problems }] = await Promise.all([today, sideAtBase(project, base, today)]);
  const [before, now] = [side.inventory, head.inventory];
  const comparison = await compareSuites(side, head);

  const reported = new Set(
    comparison.problems
      .filter(({ kind }) => kind === 'newly-excluded')
      .map(({ file, titlePath = [] }) => titleKey({ file, titlePath })),
  );
  const inLaneBefore = new Set<string>();
  for (const [name, lane] of Object.entries(lanes)) {
    const [was, is] = [before, now].map((inventory) => new Set(selectLane(inventory, lane).leaves.map(titleKey)));
    for (const key of was ?? []) inLaneBefore.add(key);
    for (const leaf of now.leaves) {
      const key = titleKey(leaf);
      const origin = comparison.origins.get(key);
      if (!origin || !was?.has(titleKey(origin)) || is?.has(key) || reported.has(key)) continue;
      reported.add(key);
      problems.push({ kind: 'newly-excluded', ...identityOf(leaf), cause: `The lane "${name}" no longer selects it` });
    }
  }
  return {
    ...comparison,
    problems: [...problems, ...snapshotLosses(before, now), ...comparison.problems],
    before,
    now,
    keys: new Set(now.leaves.map(titleKey)),
    inLaneBefore,
    unresolvedAtBase: counterOf(before.unresolved, side, head),
    uncollectedAtBase: counterOf(before.uncollected, side, head),
  };
}

/** A test that the source does not show cannot be known to be old, once its file has changed. */
export function isNewlyDynamic(test: Test, { keys, before, now }: ComparedSuite): boolean {
  return !keys.has(titleKey(test)) && before.sources[test.file] !== now.sources[test.file];
}

/** Whether the base already had the finding that `entry` accepts, as far as its source shows. */
export function baseHad({ kind, file, titlePath, count = 1 }: BaselineEntry, suite: ComparedSuite): boolean {
  const { changed, origins, skippedAtBase, assertionlessAtBase } = suite;
  const sitesAtBase = suite.unresolvedAtBase(file);
  if (kind === 'uncollected-file') return suite.uncollectedAtBase(file) > 0;
  if (!titlePath) return sitesAtBase >= count;
  const key = titleKey({ file, titlePath });
  if (!suite.keys.has(key)) return sitesAtBase > 0 && !isNewlyDynamic({ file, titlePath }, suite);
  const origin = origins.get(key);
  if (!origin) return false;
  if (kind === 'no-project') return origin.projects.length === 0;
  if (kind === 'no-lane') return !suite.inLaneBefore.has(titleKey(origin));
  return kind === 'no-assertion' ? !changed.has(key) || assertionlessAtBase.has(key) : skippedAtBase.has(key);
}
