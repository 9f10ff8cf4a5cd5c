import type { Verdict } from '../model/verdict.js';
import type { Facts } from './facts.js';
import { compareFindings, findingOf } from './findings.js';
import { KINDS } from './kinds.js';
import type { Policy } from './policy.js';
import { weigh } from './weigh.js';

const FAILURE_ORDER = ['tests-failed', 'could-not-measure', 'not-proven'] as const;

function pathNotes({ paths = [], static: isStatic }: Facts): string[] {
  return paths.length > 0 ? [`Only tests in ${paths.join(', ')} were ${isStatic ? 'checked' : 'owed'}.`] : [];
}

/** The only place where a verdict is made. A check calls it once, when it has all its facts. */
export function verdictOf(facts: Facts, policy: Policy = {}): Verdict {
  const { tests = [], scaffolds, criteria, gate, excluded = [], notes = [] } = facts;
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
    excluded,
    notes: [...pathNotes(facts), ...notes],
  };
}
