import type { Check } from '../../model/checks.js';
import type { Attempt, Failure } from '../../model/evidence.js';
import type { Leaf } from '../../model/inventory.js';
import { identityOf } from '../../model/leaf.js';
import { type Problem, positionName } from '../../model/problem.js';
import { navigationNote } from '../../model/text.js';
import type { Verdict } from '../../model/verdict.js';
import { flawProblems } from '../assertions/problems.js';
import type { CheckIndex } from '../assertions/sites.js';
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

const NOT_AWAITED = { cause: 'an assertion is not awaited', remedy: 'Await it, and each call that leads to it.' };
const CONSTANT = {
  cause: 'the product has no part in the assertion that failed',
  remedy: 'Compare what the product does with what it should do. Check a precondition in a hook, or set it up.',
};

/** A `node:assert` failure is known only by its text. It may be an imitation, or the product's own precondition. */
function isOwnAssert({ at }: Failure, leaf: Leaf, own: Check[]): boolean {
  if (!at) return false;
  if (!leaf.checks) return at.file === leaf.file || at.file === leaf.declaredIn;
  // By line, since other tools move a scaffold's columns when they take its skip off.
  const isHere = ({ file, start, end }: Check): boolean =>
    file === at.file && start.line <= at.line && at.line <= end.line;
  return own.some((check) => (check.form === 'node-assert' || check.form === 'library') && isHere(check));
}

function whyWrong(failure: Failure, leaf: Leaf, index: CheckIndex): Required<Explanation> | undefined {
  const { cause, at } = failure;
  const own = index.checksOf(leaf);
  const ways = at ? index.waysTo(at, own) : [];
  if (ways.some(({ flaw }) => flaw?.kind === 'never-awaited')) return NOT_AWAITED;
  if (cause !== 'assertion' && cause !== 'node-assert') return WRONG_REASONS[cause];
  if (cause === 'node-assert' && !isOwnAssert(failure, leaf, own)) return WRONG_REASONS.exception;
  return ways.length > 0 && ways.every(({ constant }) => constant) ? CONSTANT : undefined;
}

function wrongReason(attempt: Attempt, leaf: Leaf, index: CheckIndex): (Explanation & { detail?: string }) | undefined {
  const { status, failures, navigation } = attempt;
  for (const failure of failures) {
    const why = whyWrong(failure, leaf, index);
    if (why) return { ...why, detail: `${navigation ? `${navigationNote(navigation)}\n` : ''}${failure.message}` };
  }
  if (status === 'timedOut') return WRONG_REASONS.timeout;
  return status === 'failed' && failures.length > 0 ? undefined : WRONG_REASONS.crash;
}

/** How many of the body's assertions no attempt ran. One that leaves no step counts if it follows the last failure. */
function unreachedIn(attempts: Attempt[], leaf: Leaf, index: CheckIndex): number {
  if (!attempts.every(({ expects }) => expects)) return 0;
  const own = index.checksOf(leaf);
  const ran = new Set(attempts.flatMap((attempt) => index.ranIn(attempt)).map((check) => check && positionName(check)));
  const failed = attempts.flatMap(({ failures }) => failures.flatMap(({ at }) => (at ? index.waysTo(at, own) : [])));
  const lastFailed = own.findLastIndex((check) => failed.includes(check));
  const unreached = own.filter((check, place) => {
    if (check.inHook || check.form === 'wait' || check.form === 'throw') return false;
    return check.form === 'expect' ? !ran.has(positionName(check)) : lastFailed >= 0 && place > lastFailed;
  });
  return new Set(unreached.map(positionName)).size;
}

/** The `red-verified` rule for one scaffold. No policy can lower a finding about how it ended. */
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

  const attempts = attemptsOf(slots.flatMap(({ executions }) => executions));
  // Whether such a scaffold passes or fails is a matter of timing.
  const unawaited = context.index.checksOf(leaf).find(({ flaw }) => flaw?.kind === 'never-awaited');
  if (unawaited && attempts.length > 0)
    return wrong({ ...aboutSlots('wrong-failure', leaf, slots), ...NOT_AWAITED, detail: positionName(unawaited) });

  const passing = where(({ executions }) => attemptsOf(executions).some(({ status }) => status === 'passed'));
  if (passing.length > 0) return wrong(aboutSlots('not-red', leaf, passing));

  const interrupted = inState('interrupted');
  if (interrupted.length > 0) return wrong(aboutSlots('interrupted', leaf, interrupted));

  const reasonIn = ({ executions }: Slot): ReturnType<typeof wrongReason> =>
    attemptsOf(executions)
      .map((attempt) => wrongReason(attempt, leaf, context.index))
      .find(Boolean);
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

  const redOn = {
    assertion: attempts[0]?.failures[0]?.message ?? '',
    navigation: attempts.find(({ navigation }) => navigation)?.navigation,
    unreached: unreachedIn(attempts, leaf, context.index) || undefined,
  };
  // A check that cannot fail would fail the test once the feature exists, when it must no longer be edited.
  const problems = flawProblems({ ...leaf, parked: undefined }, context.index.checksOf(leaf));
  return { leaf, proven: problems.length === 0, passed: true, problems, redOn };
}

export function redScaffolds(judgements: Judgement[]): Verdict['scaffolds'] {
  return judgements.flatMap(({ leaf, redOn }) =>
    redOn === undefined ? [] : [{ ...identityOf(leaf), projects: leaf.projects, ...redOn }],
  );
}
