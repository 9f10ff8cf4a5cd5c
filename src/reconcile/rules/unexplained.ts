import type { Execution } from '../../model/evidence.js';
import { identityOf, leafKey } from '../../model/leaf.js';
import type { Account } from '../ledger.js';
import type { Place, Problem } from '../problem.js';

const RETITLED = {
  cause: 'read alone, its spec gives the test here another title',
  remedy:
    'Do not build a title from state that other specs or the config change, such as a counter in a shared helper.',
};

const placeOf = ({ file, line, column }: Place): string => `${file}:${line}:${column}`;

/** One problem for each test that ran though the source does not give it, or not in that project. */
export function unexplainedResults(executions: Execution[], accounts: Account[]): Problem[] {
  if (executions.length === 0) return [];
  const unmet = accounts.filter(
    ({ leaf, slots }) => leaf.computed && slots.every((slot) => slot.executions.length === 0),
  );
  const retitled = new Set(unmet.map(({ leaf }) => placeOf(leaf)));
  const problems = new Map<string, Problem & { projects: string[] }>();
  for (const execution of executions) {
    const key = leafKey(execution);
    const problem = problems.get(key) ?? {
      kind: 'unexplained-result',
      ...identityOf(execution),
      ...(retitled.has(placeOf(execution)) && RETITLED),
      projects: [],
    };
    if (!problem.projects.includes(execution.project)) problem.projects.push(execution.project);
    problems.set(key, problem);
  }
  return [...problems.values()];
}
