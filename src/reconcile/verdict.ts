import type { Finding, Verdict } from '../model/verdict.js';
import { KINDS } from './kinds.js';
import type { Policy } from './policy.js';
import type { Problem } from './problem.js';

const KIND_ORDER = new Map(Object.keys(KINDS).map((kind, index) => [kind, index]));

function messageOf({ kind, titlePath, projects, cause, detail }: Problem): string {
  const named = projects?.filter(Boolean) ?? [];
  const subject = [KINDS[kind].summary, titlePath && `"${titlePath.join(' › ')}"`].filter(Boolean).join(': ');
  const reasons = [cause, detail?.split('\n', 1)[0]].filter(Boolean);
  return [named.length > 0 ? `${subject} [${named.join(', ')}]` : subject, ...reasons]
    .join('; ')
    .replace(/\s*[\r\n]\s*/g, ' ');
}

function inOrder(a: Finding, b: Finding): number {
  const byKind = (KIND_ORDER.get(a.kind) ?? 0) - (KIND_ORDER.get(b.kind) ?? 0);
  return byKind || (a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1);
}

function severityOf({ kind, firm }: Problem, policy: Policy): Finding['severity'] | 'off' {
  const { adjustable, severity } = KINDS[kind];
  return firm ? 'error' : (adjustable && policy.severity?.[kind]) || severity;
}

function findingOf(problem: Problem, severity: Finding['severity']): Finding {
  const { kind, firm: _firm, remedy = KINDS[kind].remedy, ...facts } = problem;
  return { kind, severity, ...facts, message: messageOf(problem), remedy };
}

export interface Tally extends Pick<Verdict, 'scaffolds' | 'criteria' | 'excluded' | 'notes'> {
  /** For each test, file or run, its problems, the gravest first. */
  subjects: Problem[][];
  /** Waivers must not turn a check that proved nothing into a pass. */
  ifNothingPassed?: Problem;
  counts: Omit<Verdict['counts'], 'waived' | 'excluded'>;
}

const FAILURE_ORDER = ['tests-failed', 'could-not-measure', 'not-proven'] as const;

/** Gives each subject one finding: its first problem that the policy leaves an error, or else its first warning. */
export function verdictOf({ subjects, ifNothingPassed, counts, ...rest }: Tally, policy: Policy): Verdict {
  const findings: Finding[] = [];
  let waived = 0;
  for (const problems of subjects) {
    const error = problems.find((problem) => severityOf(problem, policy) === 'error');
    const shown = error ?? problems.find((problem) => severityOf(problem, policy) === 'warning');
    if (shown) findings.push(findingOf(shown, error ? 'error' : 'warning'));
    if (!error && problems.some(({ kind }) => KINDS[kind].severity === 'error')) waived++;
  }
  if (ifNothingPassed && !findings.some(({ severity }) => severity === 'error'))
    findings.push(findingOf(ifNothingPassed, 'error'));

  const failures = new Set(
    findings.filter(({ severity }) => severity === 'error').map(({ kind }) => KINDS[kind].failure),
  );
  const failure = FAILURE_ORDER.find((candidate) => failures.has(candidate));
  return {
    version: 1,
    outcome: failure ? 'failed' : policy.mode === 'red' ? 'red-verified' : 'pass',
    ...(failure && { failure }),
    counts: { ...counts, waived, excluded: rest.excluded.length },
    findings: findings.sort(inOrder),
    ...rest,
  };
}
