import type { Leaf } from '../../model/inventory.js';
import { identityOf } from '../../model/leaf.js';
import type { Problem } from '../../model/problem.js';
import type { FindingKind } from '../../model/verdict.js';
import type { Account, Slot } from '../ledger.js';
import { attemptsOf, isPass, ranAgainstExpectation, type SlotState, stateOf } from '../slot-state.js';
import type { Explanation } from './absence.js';

export interface LeafContext {
  explainAbsence: (leaf: Leaf, slot: Slot) => Explanation;
  supportProjects: Set<string>;
}

export interface Judgement {
  leaf: Leaf;
  proven: boolean;
  /** It passed somewhere, or as a scaffold is red, whatever else is wrong with it. */
  passed: boolean;
  /** The gravest first. A leaf gets one finding, but a waived problem must not hide the next. */
  problems: Problem[];
  /** For a red scaffold, the assertion that failed. */
  redOn?: string;
}

export function aboutSlots(kind: FindingKind, leaf: Leaf, slots: Slot[]): Problem {
  return { kind, ...identityOf(leaf), projects: [...new Set(slots.map(({ project }) => project))] };
}

function withError(problem: Problem, slots: Slot[]): Problem {
  const failures = slots.flatMap(({ executions }) => attemptsOf(executions)).flatMap(({ failures }) => failures);
  const lanes = [...new Set(slots.flatMap(({ lane }) => (lane ? `"${lane}"` : [])))];
  return {
    ...problem,
    ...(lanes.length > 0 && { cause: `in lane ${lanes.join(', ')}` }),
    detail: failures[0]?.message,
  };
}

/** The problem of a test that nothing is set up to run. */
export function unassigned(leaf: Leaf): Problem {
  return { kind: leaf.projects.length === 0 ? 'no-project' : 'no-lane', ...identityOf(leaf) };
}

const FAILURES = [
  ['failed', 'test-failed'],
  ['timedOut', 'timed-out'],
  ['interrupted', 'interrupted'],
] as const;

/** The `pass` rule for one leaf. */
export function judgePassing({ leaf, slots, elsewhere }: Account, context: LeafContext): Judgement {
  if (slots.length === 0) return { leaf, proven: false, passed: false, problems: [unassigned(leaf)] };
  const states = slots.map(({ executions }) => stateOf(executions));
  const inState = (...wanted: SlotState[]): Slot[] =>
    slots.filter((_, index) => wanted.includes(states[index] ?? 'absent'));
  const passing = inState('passed', 'flaky');
  // Another slot of the same project and repetition is another lane's.
  const passedOutside = ({ project, repetition }: Slot): boolean =>
    passing.some((slot) => slot.project !== project || slot.repetition === repetition) ||
    elsewhere.some(
      (other) => (other.project !== project || other.repetition === repetition) && stateOf([other]) === 'passed',
    );
  const problems: Problem[] = [];

  for (const [state, kind] of FAILURES) {
    const failed = inState(state);
    if (failed.length > 0) problems.push(withError(aboutSlots(kind, leaf, failed), failed));
  }

  const missing = inState('absent', 'never-started');
  if (leaf.parked)
    problems.push({ ...aboutSlots('skipped', leaf, slots), cause: `it is declared with ${leaf.parked}` });
  else if (missing[0])
    problems.push({ ...aboutSlots('not-run', leaf, missing), ...context.explainAbsence(leaf, missing[0]) });

  const unexpectedPass = inState('unexpected-pass');
  if (unexpectedPass.length > 0)
    problems.push({
      ...aboutSlots('expected-failure', leaf, unexpectedPass),
      alwaysError: true,
      cause: 'it passed, so Playwright failed it',
      ...(unexpectedPass.some(({ executions }) => executions.some(ranAgainstExpectation)) && {
        cause: 'it passed though Playwright expected a skip or a timeout, so Playwright failed it',
        remedy: 'Do not catch what test.skip throws, and do not set expectedStatus.',
      }),
    });
  const expectedToFail = inState('expected-failure');
  if (expectedToFail.length > 0)
    problems.push({
      ...aboutSlots('expected-failure', leaf, expectedToFail),
      ...(passing.length === 0 && { alwaysError: true }),
    });

  const skipped = inState('skipped').filter((slot) => !passedOutside(slot));
  if (skipped.length > 0 && !leaf.parked) {
    const cause = 'it skipped itself at run time, and passed in no other project';
    problems.push({
      ...aboutSlots('skipped', leaf, skipped),
      cause,
      remedy: 'Give the run what its skip condition asks for.',
    });
  }

  const flaky = inState('flaky');
  if (flaky.length > 0) {
    const retried = flaky.some(({ executions }) => executions.some(({ attempts }) => attempts.length > 1));
    problems.push({
      ...withError(aboutSlots('flaky', leaf, flaky), flaky),
      cause: `it passed on ${retried ? 'a retry' : 'a re-run'}`,
    });
  }
  const proven = problems.length === 0 && passing.length > 0;

  const judged = passing.filter(({ project }) => !context.supportProjects.has(project));
  const asserted = judged.some(({ executions }) =>
    attemptsOf(executions).some((attempt) => isPass(attempt) && attempt.assertions !== 0),
  );
  if (judged.length > 0 && !asserted && !leaf.usesNodeAssert) problems.push(aboutSlots('no-assertion', leaf, judged));
  return { leaf, proven, passed: passing.length > 0, problems };
}
