import { distinct } from '../../model/collections.js';
import type { Run } from '../../model/evidence.js';
import type { Place, Problem } from '../../model/problem.js';

const ENDINGS = {
  failed: 'Playwright reported a failure though no test failed',
  timedout: 'the run reached its global timeout',
  interrupted: 'the run was interrupted',
};

function hasFailedTest({ executions }: Run): boolean {
  return executions.some(({ attempts, expectedStatus }) =>
    attempts.some(({ status }) => status !== expectedStatus && status !== 'skipped'),
  );
}

/** The failed tests, or those left unrun, have findings of their own; a mistyped filter spoils no other run. */
function isSaidElsewhere(message: string, run: Run): boolean {
  if (message.startsWith('Testing stopped early')) return hasFailedTest(run);
  return run.selection.filters.length > 0 && message.startsWith('Error: No tests found');
}

/** Errors outside any test, and a bad ending that nothing else accounts for. */
export function runErrors(runs: Run[], config: Place): Problem[] {
  const problems = runs.flatMap((run): Problem[] => {
    const errors = run.errors.filter(({ message }) => !isSaidElsewhere(message, run));
    if (run.errors.length > 0)
      return errors.map(({ at, message }) => ({ kind: 'run-error', ...(at ?? config), detail: message }));
    if (run.status === 'passed' || (run.status === 'failed' && hasFailedTest(run))) return [];
    return [{ kind: 'run-error', ...config, cause: ENDINGS[run.status] }];
  });
  // Every shard meets the same load error.
  return distinct(problems, (problem) => JSON.stringify(problem));
}
