import { identityOf } from '../model/leaf.js';
import type { ResultState, TestRow } from '../model/verdict.js';
import type { Account } from './ledger.js';
import { type SlotState, stateOf } from './slot-state.js';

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

export function worse(a: ResultState, b: ResultState = a): ResultState {
  return WORST_FIRST.indexOf(a) <= WORST_FIRST.indexOf(b) ? a : b;
}

/** One row of the tests × projects matrix. Of a project's repetitions, the worst is shown. */
export function rowOf({ leaf, slots }: Account, isRed: boolean): TestRow {
  const results = new Map<string, ResultState>();
  for (const { project, executions } of slots)
    results.set(project, isRed ? 'red' : worse(STATES[stateOf(executions)], results.get(project)));
  return { ...identityOf(leaf), results: Object.fromEntries(results) };
}
