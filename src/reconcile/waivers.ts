import { type BaselineEntry, baselineEntrySchema } from '../model/baseline.js';
import type { Problem } from '../model/problem.js';
import type { Finding } from '../model/verdict.js';
import { KINDS } from './kinds.js';
import type { Policy } from './policy.js';

const ACCEPTABLE = new Set<string>(baselineEntrySchema.shape.kind.options);

/** An accent is one character or two, depending on the system that saved it. */
export function entryKey({ kind, file, titlePath }: Pick<Problem, 'kind' | 'file' | 'titlePath'>): string {
  return JSON.stringify([file, titlePath ?? [], kind]).normalize();
}

/** The entries that would accept all of `problems` that may be accepted. */
function entriesFor(problems: Problem[]): Map<string, BaselineEntry> {
  const entries = new Map<string, BaselineEntry>();
  for (const problem of problems.filter(({ kind, alwaysError }) => !alwaysError && ACCEPTABLE.has(kind))) {
    const { kind, file, titlePath } = problem;
    const earlier = entries.get(entryKey(problem));
    const count = earlier && { count: (earlier.count ?? 1) + 1 };
    entries.set(entryKey(problem), {
      kind: kind as BaselineEntry['kind'],
      file,
      ...(titlePath && { titlePath }),
      ...count,
    });
  }
  return entries;
}

export interface Waivers {
  severityOf(problem: Problem): Finding['severity'] | 'accepted' | 'off';
  /** The baseline entries that matched, as they would be written today. */
  accepted: BaselineEntry[];
}

/** What the policy's severities and baseline make of each of `problems`. */
export function waiversFor(problems: Problem[], { severity, baseline = [], isChanged }: Policy): Waivers {
  const found = entriesFor(problems);
  const matched = new Map<string, BaselineEntry>();
  for (const entry of baseline === 'all' ? found.values() : baseline) {
    const now = found.get(entryKey(entry));
    // One more unresolved place in an accepted file is a new finding, and nothing says which of them it is.
    if (now && (now.count ?? 1) <= (entry.count ?? 1)) matched.set(entryKey(entry), { ...now, reason: entry.reason });
  }
  return {
    accepted: [...matched.values()],
    severityOf(problem) {
      const { kind, alwaysError, file, titlePath } = problem;
      if (alwaysError || (kind === 'flaky' && titlePath && isChanged?.({ file, titlePath }))) return 'error';
      if (matched.size > 0 && matched.has(entryKey(problem))) return 'accepted';
      const wanted = (KINDS[kind].adjustable && severity?.[kind]) || KINDS[kind].severity;
      // A flaky test is always shown.
      return kind === 'flaky' && wanted === 'off' ? 'warning' : wanted;
    },
  };
}
