import type { FullConfig, Suite, TestError, TestResult, TestStep } from '@playwright/test/reporter';
import { memoize } from '../model/collections.js';
import type { Attempt, Run } from '../model/evidence.js';
import { NAVIGATION_ATTACHMENT } from '../model/own-files.js';
import { pathsFrom } from './config-rules.js';
import { errorText, errorTextCleaner } from './error-text.js';
import { expectsOf } from './expect-steps.js';
import { causeOf, isHookOrFixture } from './failure-cause.js';
import { snapshotsOf } from './snapshot-steps.js';
import { suiteTests } from './suite-tests.js';

/** Does not descend into an assertion: poll and toPass add one child for each try. */
function passingAssertions(steps: TestStep[]): number {
  let count = 0;
  for (const step of steps) {
    if (step.category === 'expect') count += step.error || step.duration < 0 ? 0 : 1;
    else if (!isHookOrFixture(step)) count += passingAssertions(step.steps);
  }
  return count;
}

function failedNavigation(attachments: TestResult['attachments'], clean: (text: string) => string): Partial<Attempt> {
  const last = attachments.findLast(({ name }) => name === NAVIGATION_ATTACHMENT)?.body;
  if (!last) return {};
  const { status, path } = JSON.parse(last.toString());
  return status < 400 ? {} : { navigation: { status, path: clean(path) } };
}

/** What happened in a run that has ended. `expectedStatus` is only final by then. */
export function resultsOf(
  config: FullConfig,
  suite: Suite,
  errors: TestError[],
  configDir: string,
  settings: unknown[] = [config.webServer, ...config.projects.map(({ use }) => use)],
): Pick<Run, 'executions' | 'errors'> {
  const clean = errorTextCleaner(configDir, settings);
  const relative = memoize(pathsFrom(configDir));
  const describe = (error: TestError): Run['errors'][number] => {
    const message = clean(errorText(error));
    if (!error.location) return { message };
    const { file, line, column } = error.location;
    return { message, at: { file: relative(file), line, column } };
  };
  const attemptOf = ({ status, retry, duration, steps, errors, attachments }: TestResult): Attempt => ({
    // A blob that has an attempt's beginning and not its end leaves it as skipped, with no duration.
    status: duration < 0 ? 'interrupted' : status,
    ...(retry > 0 && { retry }),
    assertions: passingAssertions(steps),
    expects: expectsOf(steps, relative, status === 'passed' ? describe : undefined),
    failures: errors.map((error) => ({ cause: causeOf(error, steps), ...describe(error) })),
    ...failedNavigation(attachments, clean),
  });
  return {
    errors: errors.map(describe),
    executions: suiteTests(config, suite, configDir).map(({ test, identity, project }) => ({
      ...identity,
      project,
      repetition: test.repeatEachIndex,
      expectedStatus: test.expectedStatus,
      attempts: test.results.map((result) => ({
        ...attemptOf(result),
        ...snapshotsOf(result, project, config.updateSnapshots, relative),
      })),
    })),
  };
}
