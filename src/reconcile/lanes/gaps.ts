import { distinct } from '../../model/collections.js';
import type { Inventory, Leaf, Unresolved } from '../../model/inventory.js';
import { lanePathMatcher, matchingProjectIds } from '../../model/lane-selection.js';
import type { Narrowing } from '../../model/lanes.js';
import { leafKey } from '../../model/leaf.js';
import { withinAny } from '../../model/paths.js';
import { atConfig, type Problem } from '../../model/problem.js';
import { supportProjects } from '../../model/projects.js';
import { uncollectedFiles, unlistedTests } from '../rules/source-gaps.js';
import { type LanePlan, sitesOf } from './plan.js';

/** What the lanes leave out. */
export interface Gaps {
  /** Tests in no project, or in no lane. */
  leaves: Leaf[];
  problems: Problem[];
  excluded: Inventory['excluded'];
}

const fileOf = ({ file }: { file: string }): string => file;

function filesIn(inventories: Inventory[]): Set<string> {
  return new Set(inventories.flatMap(sitesOf).map(fileOf));
}

function withoutFiles(inventory: Inventory, files: Set<string>): Inventory {
  const isKept = ({ file }: { file: string }): boolean => !files.has(file);
  return { ...inventory, leaves: inventory.leaves.filter(isKept), unresolved: inventory.unresolved.filter(isKept) };
}

/** Whether a check that is narrowed to some paths or projects asks about a test or file of `whole`. */
function askedIn(whole: Inventory, named: string[] = []): (site: Leaf | Unresolved) => boolean {
  if (whole.paths.length === 0 && named.length === 0) return () => true;
  const ids = new Set(matchingProjectIds(named, whole.rules));
  // What pulls a setup project into a lane may lie outside this check.
  const support = supportProjects(whole.rules);
  const isAsked = (id: string): boolean => !support.has(id) && (ids.size === 0 || ids.has(id));
  const isInPaths = withinAny(whole.paths);
  return ({ file, projects }) => isInPaths(file) && (projects.length === 0 || projects.some(isAsked));
}

/** The tests of `searched` that nothing in `covered` runs. */
function leavesLeftOut(searched: Inventory[], covered: Inventory[], named?: string[]): Leaf[] {
  const candidates = searched.flatMap((whole) => whole.leaves.filter(askedIn(whole, named)));
  if (candidates.length === 0) return [];
  const running = covered.flatMap(({ leaves }) => leaves.filter(({ projects }) => projects.length > 0));
  const keys = new Set(running.map(leafKey));
  const leftOut = candidates.filter((leaf) => !keys.has(leafKey(leaf)));
  return distinct(leftOut, leafKey);
}

/** The same for files whose tests cannot be listed. */
function filesLeftOut(searched: Inventory[], covered: Inventory[], named?: string[]): Problem[] {
  const files = new Set(covered.flatMap(({ unresolved }) => unresolved.map(fileOf)));
  const candidates = searched.flatMap((whole) => whole.unresolved.filter(askedIn(whole, named)));
  return distinct(candidates, fileOf)
    .filter(({ file }) => !files.has(file))
    .map(unlistedTests)
    .map((problem) => (problem.kind === 'unresolved' ? { ...problem, kind: 'no-lane' } : problem));
}

function emptyLanes(plans: LanePlan[]): Problem[] {
  return plans
    .filter(({ name, whole, selectsNothing }) => name && selectsNothing && whole.paths.length === 0)
    .map(({ name, whole }) => ({
      kind: 'no-tests',
      ...atConfig(whole),
      cause: `the lane "${name}" selects no test`,
      remedy: 'Correct its projects, paths and grep, or remove it.',
    }));
}

/** What no lane owes. A check of one lane leaves `no-lane` to the others, and asks only about files in its own paths. */
export function gapsOf(plans: LanePlan[], defaultInventory: Inventory | undefined, narrowing: Narrowing): Gaps {
  const { projects } = narrowing;
  const onlyLane = plans.find(({ name }) => name === narrowing.lane);
  const wholes = [...new Set(plans.map(({ whole }) => whole))];
  const selections = plans.map(({ inventory }) => inventory);
  const all = defaultInventory ? [...wholes, withoutFiles(defaultInventory, filesIn(wholes))] : wholes;
  const asked = onlyLane ? [onlyLane.whole] : all;
  const isInLanePaths = lanePathMatcher(onlyLane?.lane ?? {});

  // An inventory that a lane owes whole has no gap.
  const searched = asked.filter((whole) => !selections.includes(whole));
  const covered = onlyLane ? wholes : selections;
  const leaves = leavesLeftOut(searched, covered, projects).filter(({ file }) => isInLanePaths(file));

  // A file that one config leaves out is accounted for if another collects it.
  const collected = filesIn(all);
  const neverCollected = <T extends { file: string }>(files: T[]): T[] =>
    distinct(files, fileOf).filter(({ file }) => isInLanePaths(file) && !collected.has(file));

  const problems = [
    ...(projects?.length ? [] : emptyLanes(onlyLane ? [onlyLane] : plans)),
    ...filesLeftOut(searched, covered, projects),
    ...uncollectedFiles(neverCollected(asked.flatMap(({ uncollected }) => uncollected))),
  ];
  return { leaves, problems, excluded: neverCollected(asked.flatMap(({ excluded }) => excluded)) };
}
