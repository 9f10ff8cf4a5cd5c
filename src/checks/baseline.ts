import type { BaselineEntry } from '../model/baseline.js';
import { groupBy } from '../model/grouping.js';
import type { Inventory } from '../model/inventory.js';
import { fullTitle } from '../model/leaf.js';
import { BASELINE_FILE } from '../model/own-files.js';
import { withinAny } from '../model/paths.js';
import { wholeFile } from '../model/problem.js';
import type { Verdict } from '../model/verdict.js';
import { writeBaseline } from '../project/baseline.js';
import type { Project } from '../project/project.js';
import { KINDS } from '../reconcile/kinds.js';
import { withProblems } from '../reconcile/verdict.js';
import { entryKey } from '../reconcile/waivers.js';

export type Check = (project: Project) => Promise<Verdict>;

export function baselineOf({ waivers: { baseline } }: Project): BaselineEntry[] {
  return Array.isArray(baseline) ? baseline : [];
}

/** What the files already had that cannot be listed is not this work's fault. */
export function oldGaps({ unresolved }: Inventory): BaselineEntry[] {
  const sites = groupBy(unresolved, ({ file }) => [file]);
  return [...sites].map(([file, { length: count }]) => ({ kind: 'unresolved', file, count }));
}

/** Only a check that saw every result can tell that an entry is no longer needed. */
function staleEntries(project: Project, verdict: Verdict, isNarrowed: boolean): BaselineEntry[] {
  if (isNarrowed || verdict.static || verdict.findings.some(({ kind }) => !KINDS[kind].adjustable)) return [];
  const live = new Set([...verdict.accepted, ...verdict.findings].map(entryKey));
  const isInPaths = withinAny(project.paths);
  return baselineOf(project).filter((entry) => isInPaths(entry.file) && !live.has(entryKey(entry)));
}

/** Runs `check`, and reports the baseline's entries that match nothing. */
export async function withBaseline(project: Project, check: Check, isNarrowed: boolean): Promise<Verdict> {
  const verdict = await check(project);
  const problems = staleEntries(project, verdict, isNarrowed).map((entry) => ({
    kind: 'stale-baseline' as const,
    ...wholeFile(BASELINE_FILE),
    detail: `${entry.kind}: ${fullTitle(entry)}`,
  }));
  return withProblems(verdict, problems, { severity: project.settings.severity });
}

/** Runs `check` accepting all that a baseline may hold, and writes that. Reasons, and what it did not see, are kept. */
export async function updatingBaseline(project: Project, check: Check, isNarrowed: boolean): Promise<Verdict> {
  const verdict = await check({ ...project, waivers: { ...project.waivers, baseline: 'all' } });
  const stale = new Set(staleEntries(project, verdict, isNarrowed));
  const entries = new Map(
    baselineOf(project)
      .filter((entry) => !stale.has(entry))
      .map((entry) => [entryKey(entry), entry]),
  );
  const kept = entries.size;
  for (const entry of verdict.accepted)
    entries.set(entryKey(entry), { ...entry, reason: entries.get(entryKey(entry))?.reason });
  writeBaseline(project.root, [...entries.values()]);
  const note = `Wrote ${BASELINE_FILE}: ${entries.size} accepted, ${entries.size - kept} of them new, ${stale.size} dropped.`;
  return { ...verdict, notes: [...verdict.notes, note] };
}
