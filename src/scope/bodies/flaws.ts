// What the source alone shows to be wrong with a check.
import path from 'node:path';
import type { Node } from '@babel/types';
import { nameOf, unwrap } from '../interpreter/language/syntax.js';
import { startOf } from '../interpreter/playwright/position.js';
import type { Scope } from '../interpreter/runtime/scope.js';
import { Unknown } from '../interpreter/runtime/unknown.js';
import { Arr, type Site, type Value } from '../interpreter/runtime/values.js';
import { spell } from './spelling.js';
import { Pending, print, Term, traitsOf } from './terms.js';
import type { Trace } from './trace.js';

/** An argument, as it is written and as it is known. */
export interface Operand {
  node?: Node;
  value: Value;
}

const EXISTS =
  /^(toBeDefined\(|not\.toBe(Null|Undefined)\(|not\.(to(Be|Equal)|assert\.\w*[eE]qual)\((null|undefined)\))/;
const TRUTHY = /^(toBeTruthy|not\.toBeFalsy|assert\.ok)\(|^not\.toBe\(false\)/;
const TRUE = /^(to(Be|(Strict)?Equal)|assert\.\w*[eE]qual)\(true\)/;
const NOT_NEGATIVE = /^(toBeGreaterThanOrEqual\((0|-\d+)\)|toBeGreaterThan\(-\d+\)|not\.toBeLessThan\(0\))/;
const PAGE_TEXT = /\.(title|url|content|textContent|inner(Text|HTML)|inputValue)\(\)$/;
const REFLEXIVE = /^(to(Be|(Strict)?Equal|MatchObject|BeCloseTo|Be\w+OrEqual)|assert\.\w*[eE]qual)\(/;

/** Written out of literals and environment variables alone. */
export function isFixed(trace: Trace, wrapped: Node | null | undefined, scope: Scope): boolean {
  const node = wrapped && unwrap(wrapped);
  const inner = (part: Node | null): boolean => isFixed(trace, part, scope);
  switch (node?.type) {
    case 'Identifier': {
      const binding = scope.find(node.name);
      if (!binding) return /^(undefined|NaN|Infinity)$/.test(node.name);
      const { value } = binding;
      const isVariable = value instanceof Unknown && /^`?process\.env\.\w+`?$/.test(value.reason);
      return trace.fixed.has(binding) || (binding.isConstant && isVariable);
    }
    case 'MemberExpression':
      return scope.source.text.slice(node.object.start ?? 0, node.object.end ?? 0) === 'process.env';
    case 'UnaryExpression':
      return inner(node.argument);
    case 'BinaryExpression':
    case 'LogicalExpression':
      return inner(node.left) && inner(node.right);
    case 'TemplateLiteral':
      return node.expressions.every(inner);
    case 'ArrayExpression':
      return node.elements.every(inner);
    default:
      return !!node?.type.endsWith('Literal');
  }
}

function isPath(wrapped: Node): boolean {
  const node = unwrap(wrapped);
  return 'object' in node && 'property' in node ? isPath(node.object) : /^(Identifier|ThisExpression)$/.test(node.type);
}

function areSame(left: Operand, right: Operand, scope: Scope): boolean {
  if (!left.node || !right.node || !isPath(left.node) || !isPath(right.node)) return false;
  const isConstant = (node: Node): boolean => !!scope.find(nameOf(node))?.isConstant;
  const isAlias = left.value instanceof Term && left.value === right.value && [left.node, right.node].every(isConstant);
  return isAlias || spell(left.node) === spell(right.node);
}

/** Whether `whyAlwaysTrue` could object to the claim, for some subject other than what it expects. */
export const mayAlwaysHold = (claim: string): boolean =>
  claim === 'toContain("")' || [EXISTS, TRUTHY, TRUE, NOT_NEGATIVE].some((each) => each.test(claim));

/** Why `claim`, such as `not.toBe(null)`, holds of any product. */
export function whyAlwaysTrue(claim: string, subject: Operand, expected: Operand, scope: Scope): string | undefined {
  if (REFLEXIVE.test(claim) && areSame(subject, expected, scope)) return 'it compares a value with itself';
  // An argument or a table row may give a bound that another one does not.
  if (expected.node && !/Literal$|^Unary/.test(expected.node.type) && nameOf(expected.node) !== 'undefined') return;
  if (claim === 'toContain("")' && PAGE_TEXT.test(print(subject.value))) return 'every text contains the empty one';
  const kind = subject.value instanceof Pending ? 'promise' : traitsOf(subject.value).kind;
  if (!kind) return undefined;
  const isTruthy = EXISTS.test(claim) || TRUTHY.test(claim);
  if (kind === 'locator' && isTruthy) return 'a locator exists whether or not its element does';
  if (kind === 'promise' && isTruthy) return 'its subject is a promise that is not awaited';
  if (kind === 'truthy' && isTruthy) return 'its subject falls back on a truthy value';
  if (kind === 'true' && (isTruthy || TRUE.test(claim))) return 'its subject is true either way';
  if (kind === 'count' && NOT_NEGATIVE.test(claim)) return 'a length or a count is never below zero';
  return kind === 'visibility' && EXISTS.test(claim) ? 'true and false both satisfy it' : undefined;
}

/** Notes that nothing uses the value of an expression. */
export function drop(trace: Trace, value: Value, { node, source }: Site): void {
  trace.mayBeFlawed ||= value instanceof Arr || traitsOf(value).kind === 'unmatched';
  if (!trace.isIndexing || /^(Assignment|Identifier)/.test(node.type)) return;
  if (value instanceof Arr)
    for (const item of value.items) if (item instanceof Pending) drop(trace, item, { node, source });
  // A helper that only acts and waits may be meant to go on beside the test.
  const begun = value instanceof Pending ? value.checks : [];
  const unawaited = begun.find(({ isAsync, form, site }) => isAsync && (form === 'expect' || site.node === node));
  if (unawaited) {
    const { line } = startOf({ node, source });
    const isHere = unawaited.site.node === node;
    const reason = isHere
      ? 'nothing awaits it'
      : `nothing awaits the call on line ${line} of ${path.basename(source.file)}`;
    unawaited.flaw ??= { kind: 'never-awaited', reason };
  }
  const { kind, catcher, site } = traitsOf(value instanceof Pending ? value.settled : value);
  if (catcher) catcher.isUsed = false;
  const cannotFail = (reason: string, form: 'expect' | 'wait', at = { node, source, name: node }): void =>
    void trace.reached.add({ site: at, form, flaw: { kind: 'cannot-fail', reason } });
  if (kind === 'unmatched') cannotFail('no matcher is called', 'expect', site);
  if (kind === 'visibility') cannotFail('it only asks whether an element is visible, and drops the answer', 'wait');
}
