import type { Attempt, Failure } from '../../model/evidence.js';
import { identityOf } from '../../model/leaf.js';
import type { Problem } from '../../model/problem.js';
import type { Verdict } from '../../model/verdict.js';
import type { Account, Slot } from '../ledger.js';
import { attemptsOf, ranAgainstExpectation, type SlotState, stateOf } from '../slot-state.js';
import type { Explanation } from './absence.js';
import { aboutSlots, type Judgement, type LeafContext } from './passing.js';

const WRONG_REASONS: Record<Exclude<Failure['cause'], 'assertion' | 'node-assert'>, Required<Explanation>> = {
  hook: {
    cause: 'a hook or fixture failed',
    remedy: 'Make set-up and clean-up pass, and assert the new behaviour in the body.',
  },
  timeout: { cause: 'it timed out', remedy: 'Assert on what it waits for, with a limit inside the test timeout.' },
  crash: {
    cause: 'its worker or page ended',
    remedy: 'Keep the process and the page alive until the assertion, and await it.',
  },
  connection: {
    cause: 'a connection failed',
    remedy: 'Start the server, for instance with webServer, so that it can give a wrong answer.',
  },
  action: {
    cause: 'an action failed before any assertion did',
    remedy: 'Assert that the element is visible before acting on it.',
  },
  selector: { cause: 'a selector is invalid or matches several elements', remedy: 'Correct the selector.' },
  'matcher-misuse': {
    cause: 'a matcher was given a value that it cannot compare',
    remedy: 'Await a promise, use a matcher that fits the value, or have the stub return the right type.',
  },
  'missing-snapshot': {
    cause: 'a snapshot is missing',
    remedy: 'Write the expected snapshot first, or assert on a value.',
  },
  exception: {
    cause: 'it threw an error that is no assertion',
    remedy: 'Fix the test, or add a stub that returns a wrong value.',
  },
};

function wrongReason({ status, failures }: Attempt): (Required<Explanation> & { detail?: string }) | undefined {
  for (const { cause, message } of failures)
    if (cause !== 'assertion' && cause !== 'node-assert') return { ...WRONG_REASONS[cause], detail: message };
  if (status === 'timedOut') return WRONG_REASONS.timeout;
  return status === 'failed' && failures.length > 0 ? undefined : WRONG_REASONS.crash;
}

/** The `red-verified` rule for one scaffold. No policy can lower what it finds. */
export function judgeRed({ leaf, slots }: Account, context: LeafContext): Judgement {
  const wrong = (problem: Problem): Judgement => ({
    leaf,
    proven: false,
    passed: false,
    problems: [{ ...problem, alwaysError: true }],
  });
  if (leaf.projects.length === 0) return wrong({ kind: 'no-project', ...identityOf(leaf) });
  const where = (holds: (slot: Slot) => boolean): Slot[] => slots.filter(holds);
  const inState = (...states: SlotState[]): Slot[] => where(({ executions }) => states.includes(stateOf(executions)));

  const marked = where(
    ({ executions }) => leaf.expectsFailure || executions.some(({ expectedStatus }) => expectedStatus === 'failed'),
  );
  if (marked.length > 0)
    return wrong({
      ...aboutSlots('expected-failure', leaf, marked),
      remedy: 'Remove test.fail: a scaffold must be able to pass.',
    });

  const passing = where(({ executions }) => attemptsOf(executions).some(({ status }) => status === 'passed'));
  if (passing.length > 0) return wrong(aboutSlots('not-red', leaf, passing));

  const interrupted = inState('interrupted');
  if (interrupted.length > 0) return wrong(aboutSlots('interrupted', leaf, interrupted));

  const reasonIn = ({ executions }: Slot): ReturnType<typeof wrongReason> =>
    attemptsOf(executions).map(wrongReason).find(Boolean);
  const misfired = where((slot) => reasonIn(slot) !== undefined);
  if (misfired[0]) return wrong({ ...aboutSlots('wrong-failure', leaf, misfired), ...reasonIn(misfired[0]) });

  const skipped = where(
    ({ executions }) => stateOf(executions) === 'skipped' || executions.some(ranAgainstExpectation),
  );
  if (skipped.length > 0)
    return wrong({
      ...aboutSlots('skipped', leaf, skipped),
      cause: 'it was skipped in the red run too',
      remedy: 'Remove the skip in its body, hooks or fixtures.',
    });

  const missing = inState('absent', 'never-started');
  if (missing[0])
    return wrong({ ...aboutSlots('not-run', leaf, missing), ...context.explainAbsence(leaf, missing[0]) });

  const failure = attemptsOf(slots.flatMap(({ executions }) => executions))[0]?.failures[0];
  return { leaf, proven: true, passed: true, problems: [], redOn: failure?.message };
}

export function redScaffolds(judgements: Judgement[]): Verdict['scaffolds'] {
  return judgements.flatMap(({ leaf, redOn }) =>
    redOn === undefined ? [] : [{ ...identityOf(leaf), projects: leaf.projects, assertion: redOn }],
  );
}
