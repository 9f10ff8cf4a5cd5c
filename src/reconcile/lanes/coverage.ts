import { distinct } from '../../model/grouping.js';
import type { Inventory, Leaf, Unresolved } from '../../model/inventory.js';
import { leafKey } from '../../model/leaf.js';
import { withinAny } from '../../model/paths.js';
import { atConfig, type Problem } from '../../model/problem.js';
import { projectsMatching, supportProjects } from '../../model/projects.js';
import type { Lane } from '../../model/settings.js';
import { uncollectedFiles, unlistedTests } from '../rules/source-gaps.js';
import { lanePathMatcher, selectLane } from './membership.js';

export interface LaneSource {
  name: string;
  lane: Lane;
  /** All that its config collects, under its constants. */
  whole: Inventory;
}

export interface LanePlan extends LaneSource {
  /** What it owes. */
  inventory: Inventory;
  selectsNothing: boolean;
}

/** What the lanes leave out. */
export interface Gaps {
  /** Tests in no project, or in no lane. */
  leaves: Leaf[];
  problems: Problem[];
  excluded: Inventory['excluded'];
}

export interface Narrowing {
  lane?: string;
  /** Names, as given to --project. */
  projects?: string[];
}

function sitesOf({ leaves, unresolved }: Inventory): (Leaf | Unresolved)[] {
  return [...leaves, ...unresolved];
}

export function projectsIn(inventory: Inventory): string[] {
  return [...new Set(sitesOf(inventory).flatMap(({ projects }) => projects))];
}

/** A test that one lane's constants park is left to the lanes in which it is live, if there are any. */
export function planLanes(sources: LaneSource[], projects?: string[]): LanePlan[] {
  const plans = sources.map((source) => ({ ...source, inventory: selectLane(source.whole, source.lane, projects) }));
  const live = new Set(plans.flatMap(({ inventory }) => inventory.leaves.filter(({ parked }) => !parked)).map(leafKey));
  return plans.map(({ inventory, ...plan }) => ({
    ...plan,
    selectsNothing: sitesOf(inventory).length === 0,
    inventory: { ...inventory, leaves: inventory.leaves.filter((leaf) => !leaf.parked || !live.has(leafKey(leaf))) },
  }));
}

/** Whether a check that is narrowed to some paths or projects asks about a test or file of `whole`. */
function askedIn(whole: Inventory, named: string[] = []): (site: Leaf | Unresolved) => boolean {
  const ids = new Set(named.flatMap((name) => projectsMatching(name, whole.rules)));
  const support = supportProjects(whole.rules);
  const isInPaths = withinAny(whole.paths);
  const isNarrowed = whole.paths.length > 0 || named.length > 0;
  return ({ file, projects }) =>
    !isNarrowed ||
    // What pulls a setup project into a lane may lie outside this check.
    (isInPaths(file) &&
      (projects.length === 0 || projects.some((id) => !support.has(id) && (ids.size === 0 || ids.has(id)))));
}

function emptyLanes(plans: LanePlan[]): Problem[] {
  return plans
    .filter(({ whole, selectsNothing }) => selectsNothing && whole.paths.length === 0)
    .map(({ name, whole }) => ({
      kind: 'no-tests',
      ...atConfig(whole),
      cause: `the lane "${name}" selects no test`,
      remedy: 'Correct its projects, paths and grep, or remove it.',
    }));
}

/**
 * What no lane owes. `usual` is the usual config's inventory, which counts for the files that no lane's config collects.
 * A check of one lane leaves `no-lane` to the others, and asks only about files in its own paths.
 */
export function gapsOf(plans: LanePlan[], usual: Inventory | undefined, { lane, projects }: Narrowing): Gaps {
  const wholes = [...new Set(plans.map(({ whole }) => whole))];
  const known = new Set(wholes.flatMap(sitesOf).map(({ file }) => file));
  const isNew = ({ file }: { file: string }): boolean => !known.has(file);
  const rest = usual && { ...usual, leaves: usual.leaves.filter(isNew), unresolved: usual.unresolved.filter(isNew) };
  const own = plans.find(({ name }) => name === lane);
  const asked = own ? [own.whole] : [...wholes, ...(rest ? [rest] : [])];
  const inPaths = lanePathMatcher(own?.lane ?? {});
  const collected = new Set([...known, ...asked.flatMap(sitesOf).map(({ file }) => file)]);
  const isStray = ({ file }: { file: string }): boolean => inPaths(file) && !collected.has(file);

  const takers = own ? wholes : plans.map(({ inventory }) => inventory);
  const taken = new Set(takers.flatMap(({ leaves }) => leaves.filter((leaf) => leaf.projects.length > 0)).map(leafKey));
  const takenFiles = new Set(takers.flatMap(({ unresolved }) => unresolved.map(({ file }) => file)));
  const leaves = asked
    .flatMap((whole) => whole.leaves.filter(askedIn(whole, projects)))
    .filter((leaf) => inPaths(leaf.file) && !taken.has(leafKey(leaf)));
  const files = asked
    .flatMap((whole) => whole.unresolved.filter(askedIn(whole, projects)))
    .filter(({ file }) => !takenFiles.has(file));
  const fileOf = ({ file }: { file: string }): string => file;
  return {
    leaves: distinct(leaves, leafKey),
    problems: [
      ...(projects?.length ? [] : emptyLanes(own ? [own] : plans)),
      ...distinct(files, fileOf)
        .map(unlistedTests)
        .map((problem): Problem => (problem.kind === 'unresolved' ? { ...problem, kind: 'no-lane' } : problem)),
      ...uncollectedFiles(distinct(asked.flatMap(({ uncollected }) => uncollected).filter(isStray), fileOf)),
    ],
    excluded: distinct(asked.flatMap(({ excluded }) => excluded).filter(isStray), fileOf),
  };
}
