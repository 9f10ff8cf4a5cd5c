import type { Leaf } from '../../model/inventory.js';
import { identityOf } from '../../model/leaf.js';
import type { Problem } from '../../model/problem.js';
import type { FindingKind, RedScaffold } from '../../model/verdict.js';
import type { CheckIndex } from '../assertions/sites.js';
import type { Account, Slot } from '../ledger.js';
import { attemptsOf, ranAgainstExpectation, type SlotState, stateOf } from '../slot-state.js';
import type { Explanation } from './absence.js';
import { failureDetails } from './failure-details.js';
import { type IgnoresSnapshots, uncomparedSnapshots } from './snapshots.js';

export interface LeafContext {
  explainAbsence: (leaf: Leaf, slot: Slot) => Explanation;
  ignoresSnapshots: IgnoresSnapshots;
  index: CheckIndex;
}

export interface Judgement {
  leaf: Leaf;
  proven: boolean;
  /** It passed somewhere, or as a scaffold is red, whatever else is wrong with it. */
  passed: boolean;
  /** The worst first. A leaf gets one finding, but a waived problem must not hide the next. */
  problems: Problem[];
  /** For a red scaffold, the assertion that failed. */
  redOn?: Pick<RedScaffold, 'assertion' | 'navigation' | 'unreached'>;
}

export function aboutSlots(kind: FindingKind, leaf: Leaf, slots: Slot[]): Problem {
  return { kind, ...identityOf(leaf), projects: [...new Set(slots.map(({ project }) => project))] };
}

/** The problem of a test that nothing is set up to run. */
export function unassigned(leaf: Leaf): Problem {
  return { kind: leaf.projects.length === 0 ? 'no-project' : 'no-lane', ...identityOf(leaf) };
}

/** A problem that quotes the first error in `slots`, if there are any. */
function failure(kind: FindingKind, leaf: Leaf, slots: Slot[]): Problem | undefined {
  if (slots.length === 0) return undefined;
  const failures = slots.flatMap(({ executions }) => attemptsOf(executions)).flatMap(({ failures }) => failures);
  const lanes = [...new Set(slots.flatMap(({ lane }) => (lane ? `"${lane}"` : [])))];
  return {
    ...aboutSlots(kind, leaf, slots),
    ...(lanes.length > 0 && { cause: `in lane ${lanes.join(', ')}` }),
    ...(kind === 'test-failed' ? failureDetails(leaf, slots) : { detail: failures[0]?.message }),
  };
}

function absence({ leaf, slots }: Account, missing: Slot[], context: LeafContext): Problem | undefined {
  if (leaf.parked) return { ...aboutSlots('skipped', leaf, slots), cause: `it is declared with ${leaf.parked}` };
  return missing[0] && { ...aboutSlots('not-run', leaf, missing), ...context.explainAbsence(leaf, missing[0]) };
}

function unexpectedPass(leaf: Leaf, slots: Slot[]): Problem | undefined {
  if (slots.length === 0) return undefined;
  const problem: Problem = { ...aboutSlots('expected-failure', leaf, slots), alwaysError: true };
  if (!slots.some(({ executions }) => executions.some(ranAgainstExpectation)))
    return { ...problem, cause: 'it passed, so Playwright failed it' };
  return {
    ...problem,
    cause: 'it passed though Playwright expected a skip or a timeout, so Playwright failed it',
    remedy: 'Do not catch what test.skip throws, and do not set expectedStatus.',
  };
}

/** It can be lowered only if the test passes somewhere else. */
function expectedFailure(leaf: Leaf, slots: Slot[], passing: Slot[]): Problem | undefined {
  if (slots.length === 0) return undefined;
  return { ...aboutSlots('expected-failure', leaf, slots), ...(passing.length === 0 && { alwaysError: true }) };
}

/** A skip is excused by a pass in another project, or by another lane's pass in the same project and repetition. */
function unexcusedSkip({ leaf, elsewhere }: Account, skipped: Slot[], passing: Slot[]): Problem | undefined {
  if (leaf.parked || skipped.length === 0) return undefined;
  const passes = [...passing, ...elsewhere.filter((execution) => stateOf([execution]) === 'passed')];
  const isExcused = ({ project, repetition }: Slot): boolean =>
    passes.some((pass) => pass.project !== project || pass.repetition === repetition);
  const slots = skipped.filter((slot) => !isExcused(slot));
  if (slots.length === 0) return undefined;
  return {
    ...aboutSlots('skipped', leaf, slots),
    cause: 'it skipped itself at run time, and passed in no other project',
    remedy: 'Give the run what its skip condition asks for.',
  };
}

function flakiness(leaf: Leaf, slots: Slot[]): Problem | undefined {
  const problem = failure('flaky', leaf, slots);
  const retried = slots.some(({ executions }) => executions.some(({ attempts }) => attempts.length > 1));
  return problem && { ...problem, cause: `it passed on ${retried ? 'a retry' : 'a re-run'}` };
}

/** The `pass` rule for one leaf. */
export function judgePassing(account: Account, context: LeafContext): Judgement {
  const { leaf, slots } = account;
  if (slots.length === 0) return { leaf, proven: false, passed: false, problems: [unassigned(leaf)] };
  const states = slots.map(({ executions }) => stateOf(executions));
  const inState = (...wanted: SlotState[]): Slot[] =>
    slots.filter((_, index) => wanted.includes(states[index] ?? 'absent'));
  const passing = inState('passed', 'flaky');
  const problems = [
    failure('test-failed', leaf, inState('failed')),
    failure('timed-out', leaf, inState('timedOut')),
    failure('interrupted', leaf, inState('interrupted')),
    absence(account, inState('absent', 'never-started'), context),
    uncomparedSnapshots(account, context.ignoresSnapshots),
    unexpectedPass(leaf, inState('unexpected-pass')),
    expectedFailure(leaf, inState('expected-failure'), passing),
    unexcusedSkip(account, inState('skipped'), passing),
    flakiness(leaf, inState('flaky')),
  ].filter((problem) => problem !== undefined);
  const passed = passing.length > 0;
  const proven = passed && problems.length === 0;
  return { leaf, proven, passed, problems };
}
