import type { Execution } from '../../model/evidence.js';
import { leafKey } from '../../model/leaf.js';
import { atConfig, type Problem } from '../../model/problem.js';
import type { Account } from '../ledger.js';
import { differentCommits } from '../rules/agreement.js';
import type { ExaminedLane } from './examine.js';

/** One account for each test, over all the lanes. Results that no lane owes can only excuse a conditional skip. */
export function mergeAccounts(lanes: ExaminedLane[], notOwed: Execution[]): Account[] {
  if (lanes.length === 1 && notOwed.length === 0) return lanes.flatMap(({ accounts }) => accounts);
  const merged = new Map<string, Account>();
  for (const { leaf, slots, elsewhere } of lanes.flatMap(({ accounts }) => accounts)) {
    const key = leafKey(leaf);
    const earlier = merged.get(key);
    merged.set(key, {
      leaf: earlier ? { ...earlier.leaf, projects: [...new Set([...earlier.leaf.projects, ...leaf.projects])] } : leaf,
      slots: [...(earlier?.slots ?? []), ...slots],
      elsewhere: [...(earlier?.elsewhere ?? []), ...elsewhere],
    });
  }
  for (const execution of notOwed) merged.get(leafKey(execution))?.elsewhere.push(execution);
  return [...merged.values()];
}

/** Reports a problem once, even if several lanes have it. One that is always an error wins. */
export function mergeProblems(byLane: Problem[][]): Problem[] {
  if (byLane.length === 1) return byLane.flat();
  const merged = new Map<string, Problem>();
  for (const problem of byLane.flat()) {
    const { kind, cause, detail, projects = [] } = problem;
    const key = JSON.stringify([kind, leafKey({ titlePath: [], ...problem }), detail, kind !== 'unresolved' && cause]);
    const earlier = merged.get(key);
    const all = [...new Set([...(earlier?.projects ?? []), ...projects])];
    merged.set(key, { ...(earlier?.alwaysError ? earlier : problem), ...(all.length > 0 && { projects: all }) });
  }
  return [...merged.values()];
}

/** Each lane's runs agree among themselves, but that does not put two lanes on one commit. */
export function commitConflict(lanes: ExaminedLane[]): Problem | undefined {
  const cause = differentCommits(lanes.flatMap(({ admission }) => admission.runs));
  return cause && lanes[0] ? { kind: 'conflicting-evidence', ...atConfig(lanes[0].inventory), cause } : undefined;
}
