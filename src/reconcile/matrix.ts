import { identityOf } from '../model/leaf.js';
import type { ResultState, TestRow } from '../model/verdict.js';
import type { Account, Slot } from './ledger.js';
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

function worse(a: ResultState, b: ResultState = a): ResultState {
  return WORST_FIRST.indexOf(a) <= WORST_FIRST.indexOf(b) ? a : b;
}

/** One row of the tests × projects matrix. Of a project's repetitions, the worst is shown. */
export function rowOf({ leaf, slots }: Account, isRed: boolean): TestRow {
  const stateIn = ({ executions }: Slot): ResultState => (isRed ? 'red' : STATES[stateOf(executions)]);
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
    results: Object.fromEntries(results),
    ...(mixed.length > 0 && { mixed: Object.fromEntries(mixed) }),
  };
}
