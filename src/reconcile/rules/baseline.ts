import type { BaselineEntry } from '../../model/baseline.js';
import { fullTitle } from '../../model/leaf.js';
import { BASELINE_FILE } from '../../model/own-files.js';
import { withinAny } from '../../model/paths.js';
import { type Problem, wholeFile } from '../../model/problem.js';
import type { Facts } from '../facts.js';
import { KINDS } from '../kinds.js';
import type { Policy } from '../policy.js';
import { entryKey, weigh } from '../weigh.js';

/** Only a check that saw every result can tell that an entry is no longer needed. */
function staleEntries(baseline: BaselineEntry[], facts: Facts, policy: Policy): BaselineEntry[] {
  const isOneLane = facts.counts?.deferred !== undefined;
  const isNarrowed = isOneLane || policy.projects?.length || policy.only || policy.mode === 'red';
  if (baseline.length === 0 || isNarrowed || facts.static) return [];
  const { errors, warnings, accepted } = weigh({ ...facts, changeProblems: [] }, policy);
  const problems = [...errors, ...warnings];
  if (problems.some(({ kind }) => !KINDS[kind].adjustable)) return [];
  const live = new Set([...accepted, ...problems].map(entryKey));
  // A flaky test often passes at once, so its entry stands for as long as the test does.
  for (const test of facts.tests ?? []) live.add(entryKey({ ...test, kind: 'flaky' }));
  const isInPaths = withinAny(facts.paths ?? []);
  return baseline.filter((entry) => isInPaths(entry.file) && !live.has(entryKey(entry)));
}

/** The entries of `baseline` that match nothing. */
export function staleBaselineProblems(baseline: BaselineEntry[], facts: Facts, policy: Policy): Problem[] {
  return staleEntries(baseline, facts, { ...policy, baseline }).map((entry) => ({
    kind: 'stale-baseline',
    ...wholeFile(BASELINE_FILE),
    detail: `${entry.kind}: ${fullTitle(entry)}`,
  }));
}

/** The baseline that accepts all that one may hold. Reasons are kept, and so are entries that the check did not see. */
export function updatedBaseline(
  baseline: BaselineEntry[],
  facts: Facts,
  policy: Policy,
): { entries: BaselineEntry[]; added: number; dropped: number } {
  const acceptingAll: Policy = { ...policy, baseline: 'all' };
  const stale = new Set(staleEntries(baseline, facts, acceptingAll));
  const entries = new Map(baseline.filter((entry) => !stale.has(entry)).map((entry) => [entryKey(entry), entry]));
  const kept = entries.size;
  for (const entry of weigh(facts, acceptingAll).accepted)
    entries.set(entryKey(entry), { ...entry, reason: entries.get(entryKey(entry))?.reason });
  return { entries: [...entries.values()], added: entries.size - kept, dropped: stale.size };
}
