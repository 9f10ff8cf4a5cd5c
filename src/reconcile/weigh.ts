import { type BaselineEntry, baselineEntrySchema } from '../model/baseline.js';
import type { Problem } from '../model/problem.js';
import type { Finding } from '../model/verdict.js';
import type { Facts } from './facts.js';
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
function waiversFor(problems: Problem[], { severity, baseline = [], isChanged }: Policy): Waivers {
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

export interface WeighedProblems {
  errors: Problem[];
  warnings: Problem[];
  /** How many the baseline, the settings or an approval accepted. */
  waived: number;
  accepted: BaselineEntry[];
}

/** Applies the policy. Of a test's problems it keeps one: the first error, or else the first warning. */
export function weigh(facts: Facts, policy: Policy = {}): WeighedProblems {
  const groups = [...(facts.problems ?? []).map((problem) => [problem]), ...(facts.testProblems ?? [])];
  const { severityOf, accepted } = waiversFor(groups.flat(), policy);
  const isWaived = (problem: Problem): boolean =>
    KINDS[problem.kind].severity === 'error' || severityOf(problem) === 'accepted';
  const errors: Problem[] = [];
  const warnings = [...(facts.toleratedProblems ?? [])];
  let waived = warnings.length;

  for (const group of groups) {
    const error = group.find((problem) => severityOf(problem) === 'error');
    if (error) {
      errors.push(error);
      continue;
    }
    const warning = group.find((problem) => severityOf(problem) === 'warning');
    if (warning) warnings.push(warning);
    if (group.some(isWaived)) waived++;
  }
  if (facts.ifNothingPassed && errors.length === 0) errors.push(facts.ifNothingPassed);

  const withoutBaseline = waiversFor([], { severity: policy.severity });
  for (const problem of facts.changeProblems ?? []) {
    const severity = withoutBaseline.severityOf(problem);
    if (severity === 'error' && policy.approved) {
      warnings.push({ ...problem, remedy: 'None: it was approved.' });
      waived++;
    } else if (severity === 'error') errors.push(problem);
    else if (severity === 'warning') warnings.push(problem);
  }
  return { errors, warnings, waived, accepted };
}
