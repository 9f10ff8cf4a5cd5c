import type { Execution } from '../../model/evidence.js';
import { identityOf, leafKey, titleKey } from '../../model/leaf.js';
import type { Place, Problem } from '../../model/problem.js';
import type { Account } from '../ledger.js';

const RETITLED = {
  cause: 'read alone, its spec gives the test here another title',
  remedy:
    'Do not build a title from state that other specs or the config change, such as a counter in a shared helper.',
};

const MISPLACED = {
  cause: 'Playwright gave it another position than the source has',
  remedy: 'Look for a loader or transform that moves lines.',
};

const placeOf = ({ file, line, column }: Place): string => `${file}:${line}:${column}`;

/** One problem for each test that ran though the source does not give it, or not in that project. */
export function unexplainedResults(executions: Execution[], accounts: Account[]): Problem[] {
  if (executions.length === 0) return [];
  const unmet = accounts
    .filter(({ slots }) => slots.every((slot) => slot.executions.length === 0))
    .map(({ leaf }) => leaf);
  const retitled = new Set(unmet.filter(({ computed }) => computed).map(placeOf));
  const places = new Map(unmet.map((leaf) => [titleKey(leaf), placeOf(leaf)]));
  const isMisplaced = (test: Execution): boolean => ![undefined, placeOf(test)].includes(places.get(titleKey(test)));
  const problems = new Map<string, Problem & { projects: string[] }>();
  for (const execution of executions) {
    const key = leafKey(execution);
    const problem = problems.get(key) ?? {
      kind: 'unexplained-result',
      ...identityOf(execution),
      ...(retitled.has(placeOf(execution)) && RETITLED),
      ...(isMisplaced(execution) && MISPLACED),
      projects: [],
    };
    if (!problem.projects.includes(execution.project)) problem.projects.push(execution.project);
    problems.set(key, problem);
  }
  return [...problems.values()];
}
