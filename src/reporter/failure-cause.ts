import type { TestError, TestStep } from '@playwright/test/reporter';
import type { Failure } from '../model/evidence.js';
import { errorText } from './error-text.js';

type Cause = Failure['cause'];

/** Failures that Playwright reports through an assertion though nothing was compared. Only their text tells. */
const NOT_COMPARED: [Cause, RegExp][] = [
  ['missing-snapshot', /A snapshot (doesn't exist|is not provided) at /],
  ['connection', /\b(ECONNREFUSED|ENOTFOUND|net::ERR_[A-Z_]+|NS_ERROR_CONNECTION_REFUSED)\b|^TypeError: fetch failed/m],
  ['selector', /strict mode violation|while parsing (css )?selector|is not a valid (selector|XPath)/],
  ['selector', /Unknown (engine|attribute) "|InvalidSelectorError/],
  ['crash', /Target (page, context or browser has been closed|crashed)|Page crashed|^(.*: )?Test ended\./m],
  ['matcher-misuse', /^(Error: )?Matcher error:|can be only used with|must be called during the test/m],
  // A web-first matcher that gave up for any reason but a missing element.
  ['matcher-misuse', /^Locator:.*\n((?!Locator:).*\n)*?Error: (?!element\(s\) not found)/m],
  ['exception', /^(TypeError|ReferenceError|SyntaxError|RangeError)\b|^Error name: +"(Type|Reference)Error"/m],
  ['exception', /Received promise rejected instead of resolved/],
];

/** Values, diffs, code frames and locators are the user's own text, and may quote any of those phrases. */
const QUOTED_TEXT = /^(Expected|Received)( [a-z ]+)?:.*$|^[-+] .*$|^ {2,}\S.*$|(?<=^Locator:).*$/gm;
/** What a throw matcher, or node:assert's, caught. Unlike a compared value, that is a real error. */
const CAUGHT = /(?:^(?:Received|Error|Actual) message: +"|\. Input:\n+['"`](?=\w*Error: ))(.*)/m;
const CRASH = /Cannot (read|set) properties of|Cannot destructure|is not (a function|a constructor|defined|iterable)/;
const GAVE_UP_RETRYING = /^(- |Error: )(Timeout \d+ms exceeded while waiting on the predicate|Test timeout of)/m;
const CLOSED_PAGE = /^Locator:.*\nExpected.*\nReceived: undefined$(?!\nTimeout)/m;
/** A forgotten `await`: no feature can make this comparison hold. */
const COMPARED_PROMISE = /^((Expected|Received)( value)?: +|[-+] |AssertionError[^:\n]*: )?Promise \{\}?$/m;
const MATCHER_HEADING = /^(Error: )?expect\(\w*\)\.((not|resolves|rejects)\.)*to[A-Z]\w*\(.*\)( failed| \/\/ .*)?$/m;
const DID_NOT_REJECT = /^(Error: )?expect\(\w*\)\.rejects\..*\n\nReceived promise resolved instead of rejected$/m;
const NODE_ASSERT_HEADING = /^AssertionError( \[ERR_ASSERTION\])?: /;
const TIMEOUT = /^(Test timeout of|Tearing down .* exceeded|Fixture .* timeout of|".*" (hook|modifier) timeout of)/;

/** What an error's text alone can say. An assertion cannot be told from an imitation this way. */
export function causeByText(text: string): Cause | undefined {
  if (TIMEOUT.test(text)) return 'timeout';
  if (/^(Error: )?worker process exited unexpectedly/.test(text)) return 'crash';
  if (CLOSED_PAGE.test(text)) return 'crash';
  if (COMPARED_PROMISE.test(text)) return 'matcher-misuse';
  const caught = CAUGHT.exec(text)?.[1] ?? '';
  if (CRASH.test(caught)) return 'exception';
  if (/fetch failed/.test(caught)) return 'connection';
  if (/^\w+\.\w+: Timeout \d+ms exceeded/.test(caught)) return 'action';
  // Anything above the matcher's heading is a custom message.
  const own = `${text.slice(Math.max(0, text.search(MATCHER_HEADING))).replace(QUOTED_TEXT, '')}\n${caught.replace(/^\w*Error: /, '')}`;
  return NOT_COMPARED.find(([, pattern]) => pattern.test(own))?.[0];
}

/** poll and toPass fail in their own name whatever their callback did. */
export function isRetryWithoutComparison(text: string): boolean {
  return GAVE_UP_RETRYING.test(text) && !MATCHER_HEADING.test(text);
}

/** For an error with neither steps nor a location: only the standard wording of a failed comparison counts. */
export function causeByMessage(text: string): Cause {
  return (
    causeByText(text) ?? (MATCHER_HEADING.test(text) || NODE_ASSERT_HEADING.test(text) ? 'assertion' : 'exception')
  );
}

export function isHookOrFixture(step: TestStep): boolean {
  return step.category === 'hook' || step.category === 'fixture';
}

/** The chain of steps down to the one that raised `error`, stopping at an assertion. */
function stepsTo(error: TestError, steps: TestStep[]): TestStep[] {
  for (const step of steps) {
    const raised = step.error !== undefined && step.error.message === error.message && step.error.stack === error.stack;
    const inner = raised && step.category === 'expect' ? [] : stepsTo(error, step.steps);
    if (raised || inner.length > 0) return [step, ...inner];
  }
  return [];
}

function causeOfExpect(step: TestStep, error: TestError): Cause {
  const text = errorText(error);
  // poll and toPass fail in their own name whatever their callback did, so their last try decides.
  const lastTry = step.steps.findLast((child) => child.category === 'expect' && child.error);
  if (lastTry?.error && text.includes(errorText(lastTry.error).replace(/^Error: /, '')))
    return causeOfExpect(lastTry, lastTry.error);
  const known = causeByText(text);
  if (known) return known;
  // toPass can give up while a web-first assertion inside it is still waiting for its element.
  const unsettled = step.steps.at(-1);
  const wasAsserting =
    unsettled?.category === 'expect' &&
    (unsettled.duration < 0 || unsettled.error) &&
    GAVE_UP_RETRYING.test(text.split('\n', 1)[0] ?? '');
  if (GAVE_UP_RETRYING.test(text)) return wasAsserting ? 'assertion' : 'exception';
  // Older versions of Playwright locate this one at `expect`, not at the matcher.
  if (DID_NOT_REJECT.test(text)) return 'assertion';
  // A matcher reports where it was called. An error from anywhere else only passed through it.
  const [thrownAt, calledAt] = [error.location, step.location];
  const passedThrough =
    thrownAt && calledAt && (['file', 'line', 'column'] as const).some((key) => thrownAt[key] !== calledAt[key]);
  return passedThrough ? 'exception' : 'assertion';
}

/** Why a test failed, from the tree of steps: no field of an error says so. */
export function causeOf(error: TestError, steps: TestStep[]): Cause {
  const text = errorText(error);
  if (TIMEOUT.test(text)) return 'timeout';
  const chain = stepsTo(error, steps);
  if (chain.some(isHookOrFixture)) return 'hook';
  const step = chain.at(-1);
  if (step?.category === 'expect') return causeOfExpect(step, error);
  if (text.startsWith('AssertionError'))
    return CAUGHT.test(text) || COMPARED_PROMISE.test(text) ? (causeByText(text) ?? 'node-assert') : 'node-assert';
  return causeByText(text) ?? (step?.category === 'pw:api' ? 'action' : 'exception');
}
