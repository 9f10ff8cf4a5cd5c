import type { Attempt, Execution } from '../model/evidence.js';
import { identityOf } from '../model/leaf.js';
import type { ResultState, TestRow } from '../model/verdict.js';
import type { Account, Slot } from './ledger.js';

export type SlotState =
  | 'absent'
  | 'never-started'
  | 'skipped'
  | 'expected-failure'
  | 'unexpected-pass'
  | 'failed'
  | 'timedOut'
  | 'interrupted'
  | 'flaky'
  | 'passed';

export function isPass({ status, failures }: Attempt): boolean {
  return status === 'passed' && failures.length === 0;
}

/** The attempts in which the test's code ran. Playwright also says "skipped" of a test that it never reached. */
export function attemptsOf(executions: Execution[]): Attempt[] {
  // This runs several times for every execution, and flatMap is slow.
  const all = executions.length === 1 ? executions[0]?.attempts : undefined;
  return (all ?? executions.flatMap(({ attempts }) => attempts)).filter(
    ({ status, failures }) => status !== 'skipped' || failures.length > 0,
  );
}

/** A test that catches its own `test.skip`, or fails before it, is expected to skip and does not. Playwright fails it. */
export function ranAgainstExpectation({ expectedStatus, attempts }: Execution): boolean {
  return (
    expectedStatus !== 'passed' && expectedStatus !== 'failed' && (attempts.at(-1)?.status ?? 'skipped') !== 'skipped'
  );
}

function lacksEarlierAttempt({ attempts }: Execution): boolean {
  return attempts.some(({ retry = 0 }, index) => retry > index);
}

/** What all the runs together say of one leaf in one project and repetition. */
export function stateOf(executions: Execution[]): SlotState {
  if (executions.length === 0) return 'absent';
  const attempts = attemptsOf(executions);
  const last = attempts.at(-1);
  if (!last) {
    const skipped = executions.some(
      ({ expectedStatus, attempts }) => expectedStatus === 'skipped' && attempts.length > 0,
    );
    return skipped ? 'skipped' : 'never-started';
  }
  if (last.status === 'timedOut' || last.status === 'interrupted') return last.status;
  if (executions.some(({ expectedStatus }) => expectedStatus === 'failed'))
    return last.status === 'failed' ? 'expected-failure' : 'unexpected-pass';
  if (!isPass(last)) return 'failed';
  if (executions.some(ranAgainstExpectation)) return 'unexpected-pass';
  return attempts.every(isPass) && !executions.some(lacksEarlierAttempt) ? 'passed' : 'flaky';
}

const STATES: Record<SlotState, ResultState> = {
  absent: 'not-run',
  'never-started': 'not-run',
  skipped: 'skipped',
  'expected-failure': 'failed',
  'unexpected-pass': 'failed',
  failed: 'failed',
  timedOut: 'failed',
  interrupted: 'not-run',
  flaky: 'flaky',
  passed: 'passed',
};

const WORST_FIRST: ResultState[] = ['failed', 'not-run', 'flaky', 'skipped', 'red', 'passed'];

function worse(a: ResultState, b: ResultState = a): ResultState {
  return WORST_FIRST.indexOf(a) <= WORST_FIRST.indexOf(b) ? a : b;
}

/** One row of the tests × projects matrix. Of a project's repetitions, the worst is shown. */
export function rowOf(
  { leaf, slots }: Account,
  { proven, redOn }: { proven: boolean; redOn?: object },
  isCounted: boolean,
): TestRow {
  const proof = proven ? 'proven' : 'not-proven';
  const stateIn = ({ executions }: Slot): ResultState => (redOn ? 'red' : STATES[stateOf(executions)]);
  const results = new Map<string, ResultState>();
  const differing = new Set<string>();
  for (const slot of slots) {
    const [state, earlier] = [stateIn(slot), results.get(slot.project)];
    if (earlier && earlier !== state) differing.add(slot.project);
    results.set(slot.project, worse(state, earlier));
  }
  const mixed = [...differing].map((id) => [id, slots.filter(({ project }) => project === id).map(stateIn)]);
  return {
    ...identityOf(leaf),
    proof: isCounted ? proof : 'support',
    results: Object.fromEntries(results),
    ...(mixed.length > 0 && { mixed: Object.fromEntries(mixed) }),
  };
}
