import type { Check } from '../../model/checks.js';
import type { Leaf } from '../../model/inventory.js';
import { leafKey } from '../../model/leaf.js';
import type { ExaminedLane } from '../lanes/examine.js';
import type { LanePlan } from '../lanes/plan.js';
import type { Account, Slot } from '../ledger.js';
import type { Policy } from '../policy.js';
import { attemptsOf, isPass, stateOf } from '../slot-state.js';
import type { CheckIndex } from './sites.js';

export interface JudgedSuite {
  /** Every lane, also those that are not owed. */
  plans: LanePlan[];
  lanes: ExaminedLane[];
  policy: Policy;
}

/** `unknown`: it left no step, but something that was not measured may have run it. */
export type HowFarRun = 'passed' | 'ran' | 'never' | 'unknown';

/** Whether the steps show all that the test does there. A failure cuts it short. */
function isMeasured({ executions }: Slot): boolean {
  const last = attemptsOf(executions).at(-1);
  return last ? isPass(last) && last.expects !== undefined : stateOf(executions) === 'skipped';
}

/** The tests that may run more than the evidence shows. */
function unmeasuredLeaves(accounts: Account[], { plans, lanes, policy }: JudgedSuite): Leaf[] {
  const cutShort = accounts.filter(({ slots }) => !slots.every(isMeasured)).map(({ leaf }) => leaf);
  const otherLanes = plans.filter(({ name }) => !lanes.some((lane) => lane.name === name));
  const deferred = otherLanes.flatMap(({ inventory }) => inventory.leaves);
  if (!policy.only && !policy.projects?.length) return [...cutShort, ...deferred];
  const judged = new Map(accounts.map(({ leaf, slots }) => [leafKey(leaf), slots.map(({ project }) => project)]));
  const leftOut = plans
    .flatMap(({ whole }) => whole.leaves)
    .filter((leaf) => leaf.projects.some((project) => !judged.get(leafKey(leaf))?.includes(project)));
  return [...cutShort, ...deferred, ...leftOut];
}

/** Adds up the steps of every test, project, shard and lane, and tells of each check whether it ran. */
export function reachOf(accounts: Account[], suite: JudgedSuite, index: CheckIndex): (check: Check) => HowFarRun {
  const ran = new Set<Check | undefined>();
  const passed = new Set<Check | undefined>();
  for (const { slots, elsewhere } of accounts)
    for (const executions of [...slots.map((slot) => slot.executions), elsewhere])
      for (const { attempts } of executions)
        for (const attempt of attempts)
          for (const check of index.ranIn(attempt)) (isPass(attempt) ? passed : ran).add(check);

  const unmeasured = unmeasuredLeaves(accounts, suite).filter(({ parked }) => !parked);
  const places = new Map<Check[], HowFarRun>();
  const mark = (checks: Iterable<Check | undefined>, reach: HowFarRun): void => {
    for (const check of checks) if (check) places.set(index.allAt(check), reach);
  };
  mark(new Set(unmeasured.flatMap((leaf) => index.checksOf(leaf))), 'unknown');
  mark(ran, 'ran');
  mark(passed, 'passed');

  // Specs outside the named paths were not read, and may call any helper.
  const hasPaths = suite.lanes.some(({ whole }) => whole.paths.length > 0);
  const specs = new Set(accounts.map(({ leaf }) => leaf.file));
  return (check) => {
    if (check.form !== 'expect') return 'unknown';
    return places.get(index.allAt(check)) ?? (hasPaths && !specs.has(check.file) ? 'unknown' : 'never');
  };
}
