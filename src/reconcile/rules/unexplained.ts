import type { Execution } from '../../model/evidence.js';
import { identityOf, leafKey } from '../../model/leaf.js';
import type { Problem } from '../problem.js';

/** One problem for each test that ran though the source does not give it, or not in that project. */
export function unexplainedResults(executions: Execution[]): Problem[] {
  const problems = new Map<string, Problem & { projects: string[] }>();
  for (const execution of executions) {
    const key = leafKey(execution);
    const problem = problems.get(key) ?? { kind: 'unexplained-result', ...identityOf(execution), projects: [] };
    if (!problem.projects.includes(execution.project)) problem.projects.push(execution.project);
    problems.set(key, problem);
  }
  return [...problems.values()];
}
