// The rules that follow from the checks and calls that a test reaches.
import type { Conduct, MadeCall } from '../../../scope/bodies/conduct.js';
import { startOf } from '../../../scope/interpreter/playwright/position.js';
import type { Row, Violation } from './score.js';

const ONLY_PRESENCE = /^(toBe(Defined|InstanceOf|TypeOf)\(|not\.toBe(Null|Undefined)\(|to(Strict)?Equal\(expect\.any)/;
const ONLY_TYPE = /^(typeof\b|(Array\.)?isArray\()/;
const ABOUT_CALLS = /^to(HaveBeen|Be)\w*Called/;
const TAKES_SELECTOR = /^(locator|\$\$?|waitForSelector)$/;
const PAGE_ACTION = /^(click|dblclick|fill|check|uncheck|hover|press|selectOption|textContent|innerText|isVisible)$/;

const at = ({ file, line }: Pick<Violation, 'file' | 'line'>, row: Row, description: string): Violation => ({
  file,
  line,
  row,
  description,
});

function checkViolation(check: Conduct['checks'][number]): Violation | undefined {
  const { flaw, guard, caught, branches } = check;
  if (flaw) return at(check, flaw.kind === 'cannot-fail' ? 'C3' : 'M6', `It proves nothing: ${flaw.reason}.`);
  if (check.isVacuous) return at(check, 'C3', 'It holds whatever the product does.');
  // A wait that is caught or guarded is a probe, and a guarded `throw` is the check itself.
  if (check.form === 'wait' || check.form === 'throw') return undefined;
  if (caught && !caught.excused && !caught.retried) return at(check, 'H3', `Its failure goes to ${caught.reason}.`);
  if (!guard || guard.excused) return undefined;
  const isDead = branches.some(({ kind, condition }) => kind === 'step' || (kind === 'exit' && condition === 'return'));
  return at(check, isDead ? 'C6' : 'H3', `It is behind ${guard.reason}.`);
}

/** Apart from setting mocks up and asserting, the body calls nothing but what it asserts on. */
function callsOnlyItsMocks({ calls, checks }: Conduct): boolean {
  const isPlumbing = ({ key, holder }: MadeCall): boolean =>
    /^(mock[A-Z]|expect$)/.test(key) || /^(expect|vi|jest)\b/.test(holder);
  const acts = calls.filter((call) => !call.inHook && !isPlumbing(call));
  return acts.length > 0 && acts.every(({ callee }) => checks.some(({ subject }) => subject === callee));
}

function testViolation(conduct: Conduct): Violation | undefined {
  const { test, checks, isPartial } = conduct;
  const own = checks.filter(({ inHook }) => !inHook);
  const [first] = own;
  if (isPartial) return undefined;
  if (!first)
    return checks.length > 0 ? undefined : at(startOf(test.site), 'C4', 'It passes without checking anything.');
  if (own.every(({ claim = '' }) => ABOUT_CALLS.test(claim)) && callsOnlyItsMocks(conduct))
    return at(first, 'C5', 'The test makes the very call that it asserts, and never calls the product.');
  const isShallow = own.every(
    ({ subject = '', claim = '', flaw }) => !flaw && (ONLY_PRESENCE.test(claim) || ONLY_TYPE.test(subject)),
  );
  return isShallow ? at(first, 'H10', 'Any value of the right type passes.') : undefined;
}

function isSleep(
  { key, holder, args: [first, ...rest], definedIn, file, inHandler, firstArgument }: MadeCall,
  spec: string,
): boolean {
  // A route that answers late imitates a slow server.
  if (inHandler) return false;
  if (key === 'waitForTimeout') return true;
  // Outside the spec, a timer may be the product's own.
  if (file !== spec || definedIn === spec) return false;
  if (key === 'setTimeout' && firstArgument === '$0') return true;
  const isTimer = /^(sleep|delay|wait|pause|setTimeout)$/.test(key) && holder === 'undefined';
  return isTimer && typeof first === 'number' && rest.length === 0;
}

function isFragile({ key, holder, args: [selector] }: MadeCall): boolean {
  const takesSelector = TAKES_SELECTOR.test(key) || (PAGE_ACTION.test(key) && /page$/i.test(holder));
  if (!takesSelector || typeof selector !== 'string') return false;
  const structure = selector.replace(/\[.*?\]|".*?"|'.*?'|\b(text|role|data-testid)=.*/g, '');
  return /^(xpath=|\(?\.?\/\/)|[#.][a-z_-]/i.test(structure);
}

function callViolation(call: MadeCall, spec: string): Violation | undefined {
  if (isSleep(call, spec)) return at(call, 'H1', 'It waits for time to pass, not for a condition.');
  if (isFragile(call))
    return at(call, 'L1', 'It finds an element by id, class or XPath, not by role, label or test id.');
  const isRawClick =
    call.key === 'dispatchEvent' && /^(dbl)?click$/.test(call.args.findLast((arg) => typeof arg === 'string') ?? '');
  return isRawClick ? at(call, 'M5', 'Unlike `click`, it also works where a user could not click.') : undefined;
}

/** `mustCheck` is false for a test that only sets up, or that never runs. */
export function conductViolations(conduct: Conduct, spec: string, mustCheck: boolean): Violation[] {
  const ofCalls = conduct.calls.map((call) => callViolation(call, spec));
  const all = [mustCheck ? testViolation(conduct) : undefined, ...conduct.checks.map(checkViolation), ...ofCalls];
  return all.filter((each) => each !== undefined);
}
