import type { Inventory } from '../model/inventory.js';
import { selectLane } from '../model/lane-selection.js';
import { identityOf, titleKey } from '../model/leaf.js';
import type { Problem } from '../model/problem.js';
import type { Lane } from '../model/settings.js';
import type { Change, TestName } from './change.js';

export interface LaneChanges {
  /** Tests that a change took out of a lane, as by a new tag or file name. */
  losses: Problem[];
  wasInLane(test: TestName): boolean;
}

function testsOf(lane: Lane, inventory: Inventory): Set<string> {
  return new Set(selectLane(inventory, lane).leaves.map(titleKey));
}

/** Applies the older version's `lanes`, by name, to both versions. */
export function compareLanes(change: Change, lanes: [string, Lane][]): LaneChanges {
  const excluded = change.problems.filter(({ kind }) => kind === 'newly-excluded');
  const reported = new Set(excluded.map(({ file, titlePath = [] }) => titleKey({ file, titlePath })));
  const selections: Set<string>[] = [];
  const losses: Problem[] = [];
  for (const [name, lane] of lanes) {
    const before = testsOf(lane, change.before.inventory);
    const after = testsOf(lane, change.after.inventory);
    selections.push(before);
    for (const leaf of change.after.inventory.leaves) {
      const key = titleKey(leaf);
      if (after.has(key) || reported.has(key)) continue;
      const origin = change.keptAs(leaf)?.before;
      if (!origin || !before.has(titleKey(origin))) continue;
      reported.add(key);
      losses.push({ kind: 'newly-excluded', ...identityOf(leaf), cause: `The lane "${name}" no longer selects it` });
    }
  }
  return { losses, wasInLane: (test) => selections.some((selected) => selected.has(titleKey(test))) };
}
