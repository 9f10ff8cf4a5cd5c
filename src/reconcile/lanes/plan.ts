import type { Evidence } from '../../model/evidence.js';
import type { Inventory, Leaf, Unresolved } from '../../model/inventory.js';
import { projectIdsNamed, selectLane } from '../../model/lane-selection.js';
import type { Narrowing } from '../../model/lanes.js';
import { leafKey } from '../../model/leaf.js';
import type { Lane } from '../../model/settings.js';

export interface LaneSource {
  /** Empty for a suite without lanes, which is one lane that owes everything. */
  name: string;
  lane: Lane;
  /** All that its config collects, under its constants. */
  whole: Inventory;
  evidence: Evidence[];
  /** Its config is in a git repository, though git may have been unable to read it. */
  isInRepository?: boolean;
}

/** All that was read for one check. */
export interface SuiteSource {
  lanes: LaneSource[];
  /** The default config's inventory, if no lane uses that config. It counts for the files that no lane collects. */
  defaultInventory?: Inventory;
}

export interface LanePlan extends LaneSource {
  /** What it owes. */
  inventory: Inventory;
  selectsNothing: boolean;
}

/** The tests, and the places whose tests cannot be listed. */
export function sitesOf({ leaves, unresolved }: Inventory): (Leaf | Unresolved)[] {
  return [...leaves, ...unresolved];
}

export function projectsIn(inventory: Inventory): string[] {
  return [...new Set(sitesOf(inventory).flatMap(({ projects }) => projects))];
}

/** A test that one lane's constants park is left to the lanes in which it is live, if there are any. */
export function planLanes(sources: LaneSource[], projects?: string[]): LanePlan[] {
  const plans = sources.map((source) => {
    const inventory = source.name ? selectLane(source.whole, source.lane, projects) : source.whole;
    return { ...source, inventory, selectsNothing: sitesOf(inventory).length === 0 };
  });
  if (plans.length === 1) return plans;
  const live = new Set(plans.flatMap(({ inventory }) => inventory.leaves.filter(({ parked }) => !parked)).map(leafKey));
  return plans.map(({ inventory, ...plan }) => {
    const leaves = inventory.leaves.filter((leaf) => !leaf.parked || !live.has(leafKey(leaf)));
    return { ...plan, inventory: { ...inventory, leaves } };
  });
}

/**
 * The lanes that a check asks about: the one that it names, or else all.
 * @throws LeafproofError if it names a project that none of them has.
 */
export function owedLanes(plans: LanePlan[], { lane, projects = [] }: Narrowing): [LanePlan, ...LanePlan[]] {
  const [first, ...rest] = plans.filter(({ name }) => lane === undefined || name === lane);
  if (!first) throw new Error('No lane was read.');
  const known = [first, ...rest].flatMap(({ whole }) => whole.rules.projects);
  projectIdsNamed(projects, { ...first.whole.rules, projects: known });
  return [first, ...rest];
}
