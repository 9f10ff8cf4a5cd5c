import type { Inventory } from '../../model/inventory.js';
import { identityOf } from '../../model/leaf.js';
import { atConfig, type Problem } from '../../model/problem.js';
import { rebaseRun } from '../../model/rebase.js';
import type { TestResults } from '../../workspace/run/plan.js';

/** Why the run with no mutant active gives nothing to compare a mutant's run with. */
export function unmutatedProblems({ evidence, problems }: TestResults, inventory: Inventory): Problem[] {
  if (problems.length > 0) return problems;
  const place = atConfig(inventory);
  if (evidence.length === 0) return [{ kind: 'no-tests', ...place }];
  return evidence.flatMap((item): Problem[] => {
    if (!('rules' in item)) return [{ kind: 'unfinished-run', ...place }];
    const { errors, executions, status } = rebaseRun(item, inventory.configDir);
    const found = errors.map(({ message }): Problem => ({ kind: 'run-error', ...place, detail: message }));
    for (const execution of executions) {
      const last = execution.attempts.at(-1);
      if (!last || last.status === 'skipped' || last.status === execution.expectedStatus) continue;
      found.push({ kind: 'fails-unmutated', ...identityOf(execution), detail: last.failures[0]?.message });
    }
    return found.length === 0 && status !== 'passed' ? [{ kind: 'unfinished-run', ...place }] : found;
  });
}
