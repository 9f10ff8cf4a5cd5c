// Stretches of a test that may not run, and when that is honest.
import type { Node } from '@babel/types';
import type { Source } from '../interpreter/modules/sources.js';
import type { Site, Value } from '../interpreter/runtime/values.js';
import type { Catcher, ReachedCheck } from './reached.js';
import { Basis, basisOf, print, SETTING } from './terms.js';

export interface Branch extends Site {
  kind: keyof typeof REASONS;
  /** What decides whether it runs, without any leading `!`. For a loop, the list. */
  condition: string;
  isNegative: boolean;
  /** Something other than the product or a variable decides, such as the project or an argument. */
  isExcused: boolean;
  isInHelper?: boolean;
  /** How many calls into the product the test had made when it began. */
  steps: number;
  checks: ReachedCheck[];
  /** Of a try block. */
  catcher?: Catcher;
  /** It began at a jump, and lasts to the end of the function or the loop. */
  until?: 'function' | 'loop';
}

export const REASONS = {
  condition: 'the condition',
  exit: 'an early exit',
  loop: 'a loop that may be empty',
  handler: 'a handler that may never be called',
  try: 'a try block whose errors are dropped',
  catch: 'a catch that may never be entered',
  step: 'a skipped step',
};

const NEGATION = /^!\((.*)\)$/s;
const COMPARISON = / (?:[=!]==|>(?= 0$)) .*$/s;
const LISTING =
  /^(?:Object\.\w+|Array\.from)\(|\.(?:all\w*|count|entries|values|keys|filter|map|slice)\(.*|\.length\b.*|\)$/g;
/** An empty list satisfies these as well as a full one. */
const ANY_LIST = /^(toBe(Defined|Truthy|InstanceOf)|not\.toBe(Null|Undefined))\(/;
const LACKS = /!\(| !== (?!undefined|null|0|"")/;
const TROUBLE = /error|warning|console|violation|fail|crash/i;
const HIDDEN = /^(toBeHidden\(|not\.toBe(Visible|Attached|InViewport)\(|toHaveCount\(0\))/;
const NOTHING = /^(toBe(Undefined|Null|Falsy)\(|to(Be|(Strict)?Equal|HaveLength)\((0|false|null|undefined|\[\])\))/;

export function branchOn(kind: Branch['kind'], test: Value, node: Node, source: Source): Branch {
  let [condition, isNegative] = [print(test), false];
  for (; NEGATION.test(condition); isNegative = !isNegative) condition = condition.slice(2, -1);
  const basis = basisOf(test);
  const watchesTrouble = (kind === 'loop' || kind === 'handler') && TROUBLE.test(condition);
  const isExcused = basis === 0 || (basis & Basis.setting) > 0 || SETTING.test(condition) || watchesTrouble;
  return { kind, node, source, condition, isNegative, isExcused, steps: 0, checks: [] };
}

export function opposite(branch: Branch, changes?: Partial<Branch>): Branch {
  return { ...branch, isNegative: !branch.isNegative, checks: [], ...changes };
}

/** Branches on one topic, such as `kind === 1` and `kind === 2`, are each other's alternatives. */
export const topicOf = ({ condition }: Branch): string => condition.replace(COMPARISON, '');

export const canFail = ({ flaw, isVacuous }: ReachedCheck): boolean => !isVacuous && flaw?.kind !== 'cannot-fail';

/** It dismisses something, brings about a state that was lacking, or fails for what its condition found. */
function checksTheReverse({ kind, condition, isNegative, isInHelper, steps, checks }: Branch): boolean {
  // A helper that finds a state lacking is there to bring it about.
  if (isInHelper && kind === 'condition' && (isNegative || LACKS.test(condition))) return true;
  const assertions = checks.filter(({ claim }) => claim);
  const isTested = ({ subject }: ReachedCheck): boolean => !!subject && condition.includes(subject);
  const isReverse = (check: ReachedCheck): boolean => {
    const { claim = '', expected = '' } = check;
    const followsAction = check.steps > steps;
    if (isNegative && kind !== 'try')
      return followsAction ? isInHelper || isTested(check) : kind === 'condition' && isTested(check);
    if (HIDDEN.test(claim)) return followsAction || isTested(check);
    return isTested(check) && (NOTHING.test(claim) || condition.endsWith(` !== ${expected}`));
  };
  const last = assertions.at(-1);
  return !!last && isReverse(last) && assertions.every((check) => isReverse(check) || isTested(check));
}

/** `rivals` are the test's branches on the same topic, and `checks` all that it reaches. */
export function isHonest(branch: Branch, rivals: Branch[], checks: ReachedCheck[]): boolean {
  if (branch.isExcused || branch.kind === 'step' || branch.kind === 'handler') return branch.isExcused;
  if (branch.kind === 'try' && branch.catcher?.isUsed) return true;
  if (branch.kind === 'loop') {
    const list = branch.condition.replace(LISTING, '');
    const tellsLength = ({ subject = '', claim = '' }: ReachedCheck): boolean =>
      subject === list ? !ANY_LIST.test(claim) : subject.includes(list) && !/^(Array\.)?isArray\(/.test(subject);
    // To assert that an item is nothing is to assert that there is none.
    const rejectsItem = ({ subject, claim = '' }: ReachedCheck): boolean =>
      subject === `${branch.condition}[…]` && /^toBeUndefined\(/.test(claim);
    return checks.some((check) =>
      check.branches.includes(branch) ? rejectsItem(check) : tellsLength(check) && canFail(check),
    );
  }
  const isAlternative = (rival: Branch): boolean =>
    rival.condition !== branch.condition || rival.isNegative !== branch.isNegative;
  return rivals.some((rival) => isAlternative(rival) && rival.checks.some(canFail)) || checksTheReverse(branch);
}
