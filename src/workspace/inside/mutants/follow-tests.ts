// A worker's part in a mutation run. It learns of its tests from the messages that it sends to the runner, since
// those come at once, and also around hooks and fixtures.
import type * as Playwright from '@playwright/test';
import { onNewContext } from '../navigations.js';
import { installProbe } from './probe.js';
import { Channel, type Hits, type MutantGlobals, type Waits } from './protocol.js';

/** A message between Playwright's runner and a worker, with the fields that are used here. */
export interface WorkerMessage {
  method: string;
  params?: { id?: number; method?: string; params: WorkerEvent };
}

interface WorkerEvent {
  testId: string;
  stepId: string;
  category?: string;
  title?: string;
  duration: number;
  entries?: { testId: string }[];
  fatalErrors?: unknown[];
  fatalUnknownTestIds?: string[];
  stoppedDueToUnhandledErrorInTestFail?: boolean;
  /** leafproof's own addition: the worker must not run another test. */
  isSpent?: boolean;
}

interface TestInternals extends Playwright.TestInfo {
  _isFailure(): boolean;
}

const DEFAULT_EXPECT_MS = 5_000;
/** By the titles of Playwright's steps. Any other step counts as an action, which only makes that wait longer. */
const BROWSER_SETUP = /^(Launch|Create|Close|Add init|Expose)/;
const NAVIGATION = /^(Navigate|Reload)/;

/** A limit of 0 is no limit. */
function shorter(own: number | undefined, limit: number): number {
  return own ? Math.min(own, limit) : limit;
}

/** Nobody looks at the recordings of a mutation run, and it may take far longer than the suite. */
export function forMutants(config: Playwright.PlaywrightTestConfig): Playwright.PlaywrightTestConfig {
  const channel = new Channel();
  const adapt = <T extends Pick<Playwright.Project, 'use' | 'expect'>>({
    use,
    expect = config.expect,
    ...rest
  }: T): Playwright.Project => ({
    ...rest,
    use: { ...use, trace: 'off', video: 'off', screenshot: 'off' },
    expect: {
      ...expect,
      // Playwright reads it anew for each test.
      get timeout(): number {
        const own = expect?.timeout ?? DEFAULT_EXPECT_MS;
        return shorter(own, channel.get().waits?.expect ?? own);
      },
    },
  });
  return { ...config, ...adapt(config), projects: config.projects?.map(adapt), globalTimeout: 0 };
}

export function followTests(playwright: typeof Playwright): void {
  const tests: { current?: string } = {};
  (globalThis as unknown as MutantGlobals).$leafproofTests = tests;
  const send = process.send?.bind(process);
  if (!send || process.env.TEST_WORKER_INDEX === undefined) return;
  const channel = new Channel();
  /** The open contexts, each with all that its pages have executed. */
  const contexts = new Map<Playwright.BrowserContext, Hits>();
  const steps = new Map<string, { kind: keyof Waits; start: number }>();
  let info: TestInternals | undefined;
  let took: Waits;
  let hasFailed = false;
  let isSpent = false;

  onNewContext(playwright, async (context) => {
    const state = channel.get();
    const seen: Hits = {};
    contexts.set(context, seen);
    context.on('close', () => contexts.delete(context));
    if (state.waits) {
      const { actionTimeout, navigationTimeout } = info?.project.use ?? {};
      context.setDefaultTimeout(shorter(actionTimeout, state.waits.action));
      const navigation = Math.max(state.waits.navigation, state.waits.action);
      context.setDefaultNavigationTimeout(shorter(navigationTimeout, navigation));
    }
    await context.exposeFunction('$leafproofHits', (hits: Hits) => {
      Object.assign(seen, hits);
      channel.log({ hits, side: 'browser', test: tests.current });
    });
    await context.addInitScript(installProbe, state);
  });

  function begin(test: TestInternals): void {
    [info, tests.current, took] = [test, test.testId, { expect: 0, action: 0, navigation: 0, test: 0 }];
    const state = channel.get();
    channel.log({ began: test.testId });
    channel.set(state);
    if (state.isLearning) return;
    if (hasFailed) test.expectedStatus = 'skipped';
    // Playwright ends a worker after a failure. That is needed only if the test's code may still be running.
    test._isFailure = () => test.status === 'timedOut';
    if (state.waits) test.setTimeout(shorter(test.timeout, state.waits.test));
  }

  function end({ testId, status, expectedStatus }: TestInternals, duration: number): void {
    const isFailure = status !== 'skipped' && status !== expectedStatus;
    hasFailed ||= isFailure;
    isSpent ||= status === 'timedOut' || status === 'interrupted';
    tests.current = undefined;
    // What a page executed once can matter to each later test that uses it.
    for (const hits of contexts.values()) channel.log({ hits, side: 'tests' });
    channel.log({ ended: testId, hasFailed: isFailure, took: { ...took, test: duration } });
  }

  function follow(name: string | undefined, event: WorkerEvent): void {
    if (name === 'testBegin') begin(playwright.test.info() as TestInternals);
    if (name === 'testEnd' && info) end(info, event.duration);
    if (name === 'stepBegin' && event.category === 'expect')
      steps.set(event.stepId, { kind: 'expect', start: performance.now() });
    if (name === 'stepBegin' && event.category === 'pw:api' && !BROWSER_SETUP.test(event.title ?? ''))
      steps.set(event.stepId, {
        kind: NAVIGATION.test(event.title ?? '') ? 'navigation' : 'action',
        start: performance.now(),
      });
    const step = name === 'stepEnd' && steps.get(event.stepId);
    if (step) took[step.kind] = Math.max(took[step.kind], performance.now() - step.start);
    if (name !== 'done') return;
    // An open context would keep this mutant.
    event.isSpent = isSpent || contexts.size > 0;
    hasFailed = false;
    steps.clear();
  }

  process.send = (message: WorkerMessage, ...rest: []): boolean => {
    if (message.params?.params) follow(message.params.method, message.params.params);
    return send(message, ...rest);
  };
}
