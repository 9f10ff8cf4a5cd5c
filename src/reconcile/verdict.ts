import type { Problem } from '../model/problem.js';
import type { Finding, Verdict } from '../model/verdict.js';
import { KINDS } from './kinds.js';
import type { Policy } from './policy.js';
import { waiversFor } from './waivers.js';

const KIND_ORDER = new Map(Object.keys(KINDS).map((kind, index) => [kind, index]));

function messageOf({ kind, titlePath, projects, cause, detail }: Problem): string {
  const named = projects?.filter(Boolean) ?? [];
  const subject = [KINDS[kind].summary, titlePath && `"${titlePath.join(' › ')}"`].filter(Boolean).join(': ');
  const reasons = [cause, detail?.split('\n', 1)[0]].filter(Boolean);
  return [named.length > 0 ? `${subject} [${named.join(', ')}]` : subject, ...reasons]
    .join('; ')
    .replace(/\s+/g, (space) => (/[\r\n]/.test(space) ? ' ' : space));
}

function inOrder(a: Finding, b: Finding): number {
  const byKind = (KIND_ORDER.get(a.kind) ?? 0) - (KIND_ORDER.get(b.kind) ?? 0);
  return byKind || (a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1);
}

function findingOf(problem: Problem, severity: Finding['severity']): Finding {
  const { kind, firm: _firm, remedy = KINDS[kind].remedy, ...facts } = problem;
  return { kind, severity, ...facts, message: messageOf(problem), remedy };
}

export interface Tally extends Pick<Verdict, 'static' | 'tests' | 'scaffolds' | 'criteria' | 'excluded' | 'notes'> {
  /** For each test, file or run, its problems, the gravest first. */
  subjects: Problem[][];
  /** Waivers must not turn a check that proved nothing into a pass. */
  ifNothingPassed?: Problem;
  counts: Omit<Verdict['counts'], 'waived' | 'excluded'>;
}

const FAILURE_ORDER = ['tests-failed', 'could-not-measure', 'not-proven'] as const;

/** Sorts the findings, and sets the outcome by them. `success` is the outcome if none is an error. */
export function settle(verdict: Omit<Verdict, 'outcome'>, success: Verdict['outcome']): Verdict {
  const { version, outcome: _outcome, failure: _failure, ...rest } = verdict as Verdict;
  const failures = new Set(
    rest.findings.filter(({ severity }) => severity === 'error').map(({ kind }) => KINDS[kind].failure),
  );
  const failure = FAILURE_ORDER.find((candidate) => failures.has(candidate));
  return {
    version,
    outcome: failure ? 'failed' : success,
    ...(failure && { failure }),
    ...rest,
    findings: rest.findings.toSorted(inOrder),
  };
}

/** Gives each subject one finding: its first problem that the policy leaves an error, or else its first warning. */
export function verdictOf({ subjects, ifNothingPassed, counts, ...rest }: Tally, policy: Policy): Verdict {
  const { severityOf, accepted } = waiversFor(subjects.flat(), policy);
  const findings: Finding[] = [];
  let waived = 0;
  for (const problems of subjects) {
    const error = problems.find((problem) => severityOf(problem) === 'error');
    const shown = error ?? problems.find((problem) => severityOf(problem) === 'warning');
    if (shown) findings.push(findingOf(shown, error ? 'error' : 'warning'));
    if (
      !error &&
      problems.some((problem) => KINDS[problem.kind].severity === 'error' || severityOf(problem) === 'accepted')
    )
      waived++;
  }
  if (ifNothingPassed && !findings.some(({ severity }) => severity === 'error'))
    findings.push(findingOf(ifNothingPassed, 'error'));
  return settle(
    { version: 1, counts: { ...counts, waived, excluded: rest.excluded.length }, findings, accepted, ...rest },
    policy.mode === 'red' ? 'red-verified' : 'pass',
  );
}

/** The verdict with more problems, judged by `policy`. `approved` lowers their errors to counted warnings. */
export function withProblems(verdict: Verdict, problems: Problem[], policy: Policy, approved = false): Verdict {
  const { severityOf } = waiversFor([], policy);
  let { waived } = verdict.counts;
  const added = problems.flatMap((problem) => {
    const severity = severityOf(problem);
    if (severity !== 'error') return severity === 'warning' ? [findingOf(problem, severity)] : [];
    if (approved) waived++;
    return [
      approved ? findingOf({ ...problem, remedy: 'None: it was approved.' }, 'warning') : findingOf(problem, severity),
    ];
  });
  return settle(
    { ...verdict, counts: { ...verdict.counts, waived }, findings: [...verdict.findings, ...added] },
    verdict.outcome,
  );
}

/** A verdict on the source alone. */
export function staticVerdict(problems: Problem[]): Verdict {
  const nothingRun = {
    static: true as const,
    tests: [],
    excluded: [],
    notes: [],
    counts: { owed: 0, proven: 0, executions: 0 },
  };
  return verdictOf({ ...nothingRun, subjects: problems.map((problem) => [problem]) }, {});
}
