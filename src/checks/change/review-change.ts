import { locateConfig } from '../../host/playwright.js';
import type { BaselineEntry } from '../../model/baseline.js';
import type { Inventory } from '../../model/inventory.js';
import { titleKey } from '../../model/leaf.js';
import { isWithinAny } from '../../model/paths.js';
import type { Lane } from '../../model/settings.js';
import type { Problem } from '../../reconcile/problem.js';
import { looserBaseline, looserSettings } from '../../reconcile/rules/loosening.js';
import { loadRules } from '../../reporter/listing.js';
import { buildInventory } from '../../scope/inventory.js';
import { diskTree } from '../../scope/source-tree.js';
import { type Project, playwrightIn } from '../project.js';
import { type Base, inventoryAtBase, openBase } from './base.js';
import { type Comparison, compareSuites } from './compare.js';

export interface Review {
  /** The project under the settings and baseline that the change may use. */
  ruled: Project;
  problems: Problem[];
  compared: number;
  note: string;
}

export interface ComparedSuite extends Comparison {
  before: Inventory;
  now: Inventory;
  /** The title keys of today's tests. */
  keys: Set<string>;
}

/** Compares the work tree with the base, under one config and set of constants. */
export async function compareWithBase(given: Project, base: Base, lane: Lane = {}): Promise<ComparedSuite> {
  const { root, cache } = given;
  const { env } = lane;
  const config = lane.config ? locateConfig(root, lane.config) : given.config;
  const project = { ...given, config, env: { ...(given.env ?? process.env), ...env } };
  const rules = loadRules(playwrightIn(project));
  // Neither side is narrowed: a test that moved out of the named paths was not removed.
  const [now, before] = await Promise.all([
    buildInventory({
      tree: diskTree,
      projectRoot: root,
      configDir: config.dir,
      rules,
      paths: [],
      env,
      cache,
      otherConfigs: async () => undefined,
    }),
    inventoryAtBase(project, base, rules, env),
  ]);
  const side = { projectRoot: root, env };
  return {
    before,
    now,
    keys: new Set(now.leaves.map(titleKey)),
    ...(await compareSuites(
      { ...side, tree: base.tree, inventory: before },
      { ...side, tree: diskTree, inventory: now },
    )),
  };
}

/** Whether the base already had the finding that `entry` accepts, as far as its source shows. */
function baseHad({ kind, file, titlePath, count = 1 }: BaselineEntry, suite: ComparedSuite): boolean {
  const { before, changed, skippedAtBase, assertionlessAtBase } = suite;
  if (kind === 'uncollected-file') return before.uncollected.some((each) => each.file === file);
  if (!titlePath)
    return before.unresolved.filter((each) => each.file === file).length >= (kind === 'unresolved' ? count : 1);
  const key = titleKey({ file, titlePath });
  if (!suite.keys.has(key))
    return !isNewlyDynamic({ file, titlePath }, suite) && before.unresolved.some((each) => each.file === file);
  if (kind === 'skipped' || kind === 'expected-failure') return skippedAtBase.has(key);
  // A change to the config or the lanes that leaves an untouched test out is an error of its own.
  return !changed.has(key) || (kind === 'no-assertion' && assertionlessAtBase.has(key));
}

/** A change cannot approve itself: what it loosens is an error, and does not apply, until it is `approved`. */
export async function reviewChange(project: Project, since: string, approved: boolean): Promise<Review> {
  const base = await openBase(project, since);
  const lanes = Object.values(project.settings.lanes ?? {}).map(({ config, env }) => ({ config, env }));
  const suites: ComparedSuite[] = [];
  for (const lane of new Map(lanes.map((each) => [JSON.stringify(each), each])).values())
    suites.push(await compareWithBase(project, base, lane));
  if (suites.length === 0) suites.push(await compareWithBase(project, base));

  const found = suites.flatMap(({ problems }) => problems).filter(({ file }) => isWithinAny(file, project.paths));
  const today = Array.isArray(project.waivers.baseline) ? project.waivers.baseline : [];
  const baseline = looserBaseline(base.baseline, today, (entry) => suites.some((suite) => baseHad(entry, suite)));
  const settings = looserSettings(base.settings, project.settings);
  const usesBase = !approved && settings.length > 0;
  const ruled: Project = {
    ...project,
    ...(usesBase && {
      // A lane that the base lacks stays known, so that its job gets a verdict.
      settings: {
        ...base.settings,
        ...(project.settings.lanes && { lanes: { ...project.settings.lanes, ...base.settings.lanes } }),
      },
      literalOnly: project.literalOnly || base.settings.literalOnly === true,
      allowDynamic: project.allowDynamic && !(project.settings.allowDynamic && !base.settings.allowDynamic),
    }),
    waivers: {
      baseline: approved ? today : baseline.standing,
      // A test that the source does not show cannot be known to be old.
      isChanged: (test) =>
        suites.some(({ changed }) => changed.has(titleKey(test))) ||
        suites.every((suite) => isNewlyDynamic(test, suite)),
    },
  };
  const leaves = suites.flatMap(({ now }) => now.leaves).filter(({ file }) => isWithinAny(file, project.paths));
  return {
    ruled,
    problems: [
      ...new Map(found.map((problem) => [JSON.stringify(problem), problem])).values(),
      ...settings,
      ...baseline.problems,
    ],
    compared: new Set(leaves.map(titleKey)).size,
    note: `Compared with ${base.commit.slice(0, 10)}, the merge base with ${since}.`,
  };
}

function isNewlyDynamic(test: { file: string; titlePath: string[] }, { keys, before, now }: ComparedSuite): boolean {
  return !keys.has(titleKey(test)) && before.sources[test.file] !== now.sources[test.file];
}
