import path from 'node:path';
import type { Attempt, Evidence, Execution, Failure, Run } from '../model/evidence.js';
import { holds, isWithin } from '../model/paths.js';
import type { Project } from '../project/project.js';

function hasNodeAssertFailure(item: Evidence): item is Run {
  const hasOne = ({ failures }: Attempt): boolean => failures.some(({ cause }) => cause === 'node-assert');
  return 'executions' in item && item.executions.some(({ attempts }) => attempts.some(hasOne));
}

/**
 * A `node:assert` failure is known only by its text. This makes it an `exception` unless it was raised by a
 * `node:assert` call in test code: it may be an imitation, or the product's own precondition.
 */
export async function withConfirmedAssertions(
  evidence: Evidence[],
  { root, config }: Pick<Project, 'root' | 'config'>,
): Promise<Evidence[]> {
  if (!evidence.some(hasNodeAssertFailure)) return evidence;
  const { siteFinder } = await import('../scope/assertion-sites.js');
  const sites = siteFinder(config.dir);
  const confirm = (run: Run): Run => {
    const testDirs = run.rules.projects
      .map(({ testDir }) => testDir)
      .filter((testDir) => !holds(path.resolve(config.dir, testDir), root));
    const isConfirmed = ({ at }: Failure, { file, declaredIn }: Execution): boolean =>
      at !== undefined &&
      (at.file === file || at.file === declaredIn || testDirs.some((testDir) => isWithin(at.file, testDir))) &&
      sites.assertionAt(at) === 'node-assert';
    const executions = run.executions.map((execution) => ({
      ...execution,
      attempts: execution.attempts.map((attempt) => ({
        ...attempt,
        failures: attempt.failures.map(
          (failure): Failure =>
            failure.cause !== 'node-assert' || isConfirmed(failure, execution)
              ? failure
              : { ...failure, cause: 'exception' },
        ),
      })),
    }));
    return { ...run, executions };
  };
  return evidence.map((item) => (hasNodeAssertFailure(item) ? confirm(item) : item));
}
