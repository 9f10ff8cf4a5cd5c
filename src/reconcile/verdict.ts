import type { Problem } from '../model/problem.js';
import type { Finding, Verdict } from '../model/verdict.js';
import type { Facts } from './facts.js';
import { KINDS } from './kinds.js';
import type { Policy } from './policy.js';
import { weigh } from './weigh.js';

const KIND_ORDER = new Map(Object.keys(KINDS).map((kind, index) => [kind, index]));

function messageOf({ kind, titlePath, projects, cause, detail }: Problem): string {
  const named = projects?.filter(Boolean) ?? [];
  const subject = [KINDS[kind].summary, titlePath && `"${titlePath.join(' › ')}"`].filter(Boolean).join(': ');
  const reasons = [cause, detail?.split('\n', 1)[0]].filter(Boolean);
  return [named.length > 0 ? `${subject} [${named.join(', ')}]` : subject, ...reasons]
    .join('; ')
    .replace(/\s+/g, (space) => (/[\r\n]/.test(space) ? ' ' : space));
}

/** Gives a problem its words. */
function findingOf(problem: Problem, severity: Finding['severity']): Finding {
  const { kind, alwaysError: _alwaysError, remedy = KINDS[kind].remedy, ...rest } = problem;
  const finding = { kind, severity, ...rest, message: messageOf(problem), remedy };
  if (problem.commit === undefined) return finding;
  const commit = problem.commit.slice(0, 7);
  const cause = [`at commit ${commit}`, problem.cause].filter(Boolean).join(': ');
  return { ...finding, message: `At ${commit}: ${finding.message}`, cause };
}

/** By kind, then by place. */
function compareFindings(a: Finding, b: Finding): number {
  const byKind = (KIND_ORDER.get(a.kind) ?? 0) - (KIND_ORDER.get(b.kind) ?? 0);
  if (byKind !== 0) return byKind;
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.line - b.line || a.column - b.column;
}

const FAILURE_ORDER = ['tests-failed', 'could-not-measure', 'not-proven'] as const;

/** The only place where a verdict is made. A check calls it once, when it has all its facts. */
export function verdictOf(facts: Facts, policy: Policy = {}): Verdict {
  const { tests = [], scaffolds, criteria, gate, mutants, notMutated, excluded = [], notes = [], paths = [] } = facts;
  const narrowed = `Only tests in ${paths.join(', ')} were ${facts.static ? 'checked' : 'owed'}.`;
  const { errors, warnings, waived, accepted } = weigh(facts, policy);
  const findings = [
    ...errors.map((problem) => findingOf(problem, 'error')),
    ...warnings.map((problem) => findingOf(problem, 'warning')),
  ];
  const failure = FAILURE_ORDER.find((candidate) => errors.some(({ kind }) => KINDS[kind].failure === candidate));
  const success = policy.mode === 'red' ? 'red-verified' : 'pass';
  return {
    version: 1,
    outcome: failure ? 'failed' : success,
    ...(failure && { failure }),
    ...(facts.static && { static: true }),
    counts: { owed: 0, proven: 0, executions: 0, ...facts.counts, waived, excluded: excluded.length },
    findings: findings.sort(compareFindings),
    accepted,
    tests,
    ...(scaffolds && { scaffolds }),
    ...(criteria && { criteria }),
    ...(gate && { gate }),
    ...(mutants && { mutants, notMutated }),
    excluded,
    notes: paths.length > 0 ? [narrowed, ...notes] : notes,
  };
}
