import type { Execution } from '../../model/evidence.js';
import { leafKey } from '../../model/leaf.js';
import { atConfig, type Problem } from '../../model/problem.js';
import type { Account } from '../ledger.js';
import type { Examined } from '../part.js';
import { differentCommits } from '../rules/agreement.js';

/** One account for each test, over all the parts. Results that no part owes can only excuse a conditional skip. */
export function mergeAccounts(parts: Examined[], unowed: Execution[]): Account[] {
  if (parts.length === 1 && unowed.length === 0) return parts.flatMap(({ accounts }) => accounts);
  const merged = new Map<string, Account>();
  for (const { leaf, slots, elsewhere } of parts.flatMap(({ accounts }) => accounts)) {
    const key = leafKey(leaf);
    const earlier = merged.get(key);
    merged.set(key, {
      leaf: earlier ? { ...earlier.leaf, projects: [...new Set([...earlier.leaf.projects, ...leaf.projects])] } : leaf,
      slots: [...(earlier?.slots ?? []), ...slots],
      elsewhere: [...(earlier?.elsewhere ?? []), ...elsewhere],
    });
  }
  for (const execution of unowed) merged.get(leafKey(execution))?.elsewhere.push(execution);
  return [...merged.values()];
}

/** A problem that several parts have is told once, as the part that takes it most gravely has it. */
export function mergeProblems(byPart: Problem[][]): Problem[] {
  if (byPart.length === 1) return byPart.flat();
  const merged = new Map<string, Problem>();
  for (const problem of byPart.flat()) {
    const { kind, cause, detail, projects = [] } = problem;
    const key = JSON.stringify([kind, leafKey({ titlePath: [], ...problem }), detail, kind !== 'unresolved' && cause]);
    const earlier = merged.get(key);
    const all = [...new Set([...(earlier?.projects ?? []), ...projects])];
    merged.set(key, { ...(earlier?.alwaysError ? earlier : problem), ...(all.length > 0 && { projects: all }) });
  }
  return [...merged.values()];
}

/** Each part's runs agree among themselves, but that does not put two parts on one commit. */
export function commitConflict(parts: Examined[]): Problem | undefined {
  const cause = differentCommits(parts.flatMap(({ admission }) => admission.runs));
  return cause && parts[0] ? { kind: 'conflicting-evidence', ...atConfig(parts[0].inventory), cause } : undefined;
}
