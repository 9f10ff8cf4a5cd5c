import type { BaselineEntry } from '../model/baseline.js';
import type { Problem } from '../model/problem.js';
import type { Facts } from './facts.js';
import { KINDS } from './kinds.js';
import type { Policy } from './policy.js';
import { waiversFor } from './waivers.js';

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
  const warnings: Problem[] = [];
  let waived = 0;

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
