import type { BinaryExpression, LogicalExpression, Node, ObjectExpression, TemplateLiteral } from '@babel/types';
import { constantOf, isConstantNode } from '../interpreter/language/constants.js';
import { nameOf, unwrap } from '../interpreter/language/syntax.js';
import { Closure } from '../interpreter/runtime/callables.js';
import { binary, concatenate } from '../interpreter/runtime/operators.js';
import type { Scope } from '../interpreter/runtime/scope.js';
import { Unknown } from '../interpreter/runtime/unknown.js';
import { Accessor, Arr, isNullish, isPrimitive, Obj, type Value } from '../interpreter/runtime/values.js';
import { branchOn, opposite } from './branches.js';
import { construct, evaluateCall } from './calls.js';
import { readMember, readVariable } from './members.js';
import { bind } from './patterns.js';
import { basedOn, basisOf, both, casesOf, compose, either, print, settle, Term, traitsOf, truth } from './terms.js';
import type { Trace } from './trace.js';

const LONGEST_LIST = 10_000;

export function keyOf(trace: Trace, key: Node, isComputed: boolean | undefined, scope: Scope): Value {
  const value = isComputed ? evaluate(trace, key, scope) : nameOf(key);
  return isPrimitive(value) ? String(value) : value;
}

/** Undefined if only a run can tell. */
export function itemsOf(trace: Trace, list: Value): Value[] | undefined {
  if (!(list instanceof Arr) || list.open || trace.altered.has(list)) return undefined;
  trace.run.spend(list.items.length >> 3);
  return list.items.map((item) => (item instanceof Unknown && !(item instanceof Term) ? new Term('?') : item));
}

export function mayBeEmpty(trace: Trace, list: Value): boolean {
  return list instanceof Arr ? !itemsOf(trace, list)?.length : list instanceof Unknown || trace.altered.has(list);
}

export function evaluateList(trace: Trace, nodes: (Node | null)[], scope: Scope): Arr {
  const list = new Arr();
  for (const node of nodes) {
    const value = evaluate(trace, node?.type === 'SpreadElement' ? node.argument : node, scope);
    const fits = value instanceof Arr && list.items.length + value.items.length <= LONGEST_LIST;
    const items = node?.type !== 'SpreadElement' ? [value] : fits ? itemsOf(trace, value) : undefined;
    if (!items) list.open = new Unknown('a spread');
    trace.burn((items?.length ?? 0) >> 3);
    list.items.push(...(items ?? [value]));
  }
  return list;
}

function evaluateObject(trace: Trace, node: ObjectExpression, scope: Scope): Obj {
  const object = new Obj();
  for (const property of node.properties) {
    if (property.type === 'SpreadElement') {
      const source = evaluate(trace, property.argument, scope);
      if (source instanceof Obj) trace.burn(source.props.size >> 3);
      if (source instanceof Obj) for (const [key, value] of source.props) object.put(key, value);
      if (source instanceof Unknown || (source instanceof Obj && source.open)) object.open = new Unknown('a spread');
      continue;
    }
    const key = keyOf(trace, property.key, property.computed, scope);
    const value =
      property.type === 'ObjectMethod' ? new Closure(property, scope) : evaluate(trace, property.value, scope);
    const isGetter = property.type === 'ObjectMethod' && property.kind === 'get';
    object.put(typeof key === 'string' ? key : print(key), isGetter ? new Accessor(value) : value);
  }
  return object;
}

function evaluateTemplate(trace: Trace, { quasis, expressions }: TemplateLiteral, scope: Scope): Value {
  const values = expressions.map((part) => evaluate(trace, part, scope));
  const fill = (texts: string[]): string =>
    quasis.map(({ value }, index) => value.cooked + (texts[index] ?? '')).join('');
  const text = values.every(isPrimitive) ? trace.ask((run) => concatenate(run, values)) : undefined;
  if (typeof text === 'string') return fill(values.map(String));
  if (text) return new Term('a long text');
  return compose(
    values,
    (texts) =>
      `\`${fill(texts.map((text, index) => (isPrimitive(values[index]) ? String(values[index]) : `\${${text}}`)))}\``,
  );
}

function evaluateBinary(trace: Trace, node: BinaryExpression, scope: Scope): Value {
  const [left, right] = [evaluate(trace, node.left, scope), evaluate(trace, node.right, scope)];
  const result =
    isPrimitive(left) && isPrimitive(right) ? trace.ask((run) => binary(run, node.operator, left, right)) : new Obj();
  const operator = node.operator.replace(/^([=!]=)$/, '$1=');
  if (isPrimitive(result)) return result;
  if (traitsOf(left).kind === 'count' && node.right.type === 'NumericLiteral' && operator === '>=' && right === 0)
    return new Term(`${print(left)} >= 0`, { kind: 'true', constants: '? >= 0' });
  // Where the order does not matter there is one spelling, with a constant last.
  const isSwapped =
    /^([=!]==|[*&|^])$/.test(operator) && (isPrimitive(left) || (!isPrimitive(right) && print(left) > print(right)));
  return compose(isSwapped ? [right, left] : [left, right], (texts) => texts.join(` ${operator} `));
}

export function negate(value: Value): Value {
  return value instanceof Unknown ? new Term(`!(${print(value)})`, { basis: basisOf(value) }) : !value;
}

function evaluateLogical(
  trace: Trace,
  { left: first, operator, right: second }: LogicalExpression,
  scope: Scope,
): Value {
  const left = evaluate(trace, first, scope);
  const isOrTrue = trace.isIndexing && operator === '||' && second.type === 'BooleanLiteral' && second.value;
  if (!(left instanceof Unknown) && !isOrTrue) {
    const goesOn = operator === '??' ? isNullish(left) : Boolean(left) === (operator === '&&');
    return goesOn ? evaluate(trace, second, scope) : left;
  }
  const condition = operator === '&&' ? left : negate(left);
  const branch = branchOn('condition', condition, first, scope.source);
  const right = trace.guarded(condition, () => evaluate(trace, second, scope), branch);
  if (operator === '&&' && truth(right) === false) return right;
  const cases = operator === '&&' ? both(casesOf(left), casesOf(right)) : either(casesOf(left), casesOf(right));
  const isExhaustive =
    second.type === 'UnaryExpression' &&
    first.type === 'Identifier' &&
    second.operator === '!' &&
    nameOf(second.argument) === first.name;
  const hasFallback = operator === '||' && second.type.endsWith('Literal') && truth(right);
  const kind = isOrTrue || (operator === '||' && isExhaustive) ? 'true' : hasFallback ? 'truthy' : undefined;
  return new Term(`${print(left)} ${operator} ${print(right)}`, { cases, kind });
}

/** Follows an expression, recording what it asserts and calls, and gives its value or a term for it. */
export function evaluate(trace: Trace, wrapped: Node | null | undefined, scope: Scope): Value {
  if (!wrapped) return undefined;
  const outer = trace.basis;
  trace.basis = 0;
  const value = basedOn(evaluateNode(trace, unwrap(wrapped), scope), trace.basis);
  trace.basis = outer | basisOf(value);
  return value;
}

function evaluateNode(trace: Trace, node: Node, scope: Scope): Value {
  const inner = (part: Node | null | undefined): Value => evaluate(trace, part, scope);
  trace.burn();
  if (isConstantNode(node)) return trace.ask((run) => constantOf(run, node));
  switch (node.type) {
    case 'Identifier':
      return readVariable(trace, node.name, scope);
    case 'ThisExpression':
      return scope.frame.self;
    case 'Super':
      return scope.frame.home?.proto;
    case 'TemplateLiteral':
      return evaluateTemplate(trace, node, scope);
    case 'ArrayExpression':
      return evaluateList(trace, node.elements, scope);
    case 'ObjectExpression':
      return evaluateObject(trace, node, scope);
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
      return new Closure(node, scope);
    case 'AwaitExpression':
      trace.awaited = node;
      return settle(inner(node.argument));
    case 'YieldExpression':
      return inner(node.argument);
    case 'SequenceExpression':
      return node.expressions.map(inner).at(-1);
    case 'MemberExpression':
    case 'OptionalMemberExpression': {
      const object = inner(node.object);
      const key = keyOf(trace, node.property, node.computed, scope);
      return typeof key === 'string' ? readMember(trace, object, key) : new Term(`${print(object)}[${print(key)}]`);
    }
    case 'CallExpression':
    case 'OptionalCallExpression':
      return evaluateCall(trace, node, scope);
    case 'NewExpression':
      return construct(trace, inner(node.callee), evaluateList(trace, node.arguments, scope).items, node.callee);
    case 'BinaryExpression':
      return evaluateBinary(trace, node, scope);
    case 'LogicalExpression':
      return evaluateLogical(trace, node, scope);
    case 'UnaryExpression': {
      const value = inner(node.argument);
      if (node.operator === '!') return negate(value);
      return node.operator === '-' && typeof value === 'number'
        ? -value
        : compose([value], ([text]) => `${node.operator} ${text}`);
    }
    case 'ConditionalExpression': {
      const test = inner(node.test);
      if (truth(test) !== undefined) return inner(test ? node.consequent : node.alternate);
      const branch = branchOn('condition', test, node.test, scope.source);
      const yes = trace.guarded(test, () => inner(node.consequent), branch);
      const no = trace.guarded(negate(test), () => inner(node.alternate), opposite(branch));
      return compose([test, yes, no], (texts) => `${texts[0]} ? ${texts[1]} : ${texts[2]}`);
    }
    case 'AssignmentExpression': {
      const value = inner(node.right);
      const isPlain = /^(\?\?|\|\|)?=$/.test(node.operator);
      bind(
        trace,
        node.left,
        isPlain ? value : new Term(`${print(inner(node.left))} ${node.operator} ${print(value)}`),
        scope,
        true,
      );
      return value;
    }
    case 'UpdateExpression': {
      const value = new Term(`${print(inner(node.argument))}${node.operator}`);
      bind(trace, node.argument, value, scope, true);
      return value;
    }
    default:
      return new Term('?');
  }
}
