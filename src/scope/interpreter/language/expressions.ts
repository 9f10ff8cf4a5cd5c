import type * as t from '@babel/types';
import { Closure } from '../runtime/callables.js';
import { mayThrow, speculateEach } from '../runtime/doubt.js';
import { copyProperties, defineProperty, deleteProperty, setProperty, setPrototype } from '../runtime/mutation.js';
import { binary, concatenate, negate, nullishnessOf, toKey, toText, truthOf, typeOf } from '../runtime/operators.js';
import { getProperty } from '../runtime/properties.js';
import type { DryRun } from '../runtime/run.js';
import type { Scope } from '../runtime/scope.js';
import { join, oneOf, Unknown } from '../runtime/unknown.js';
import { Arr, isNullish, type Key, Obj, type Value } from '../runtime/values.js';
import { evaluateChain, evaluateList, evaluateNew, evaluateTag } from './chains.js';
import { defineMethod, evaluateClass } from './classes.js';
import { constantOf, isConstantNode } from './constants.js';
import { evaluateAwait, evaluateYield } from './functions.js';
import { bind } from './patterns.js';
import { nameGivenBy, nameOf, unwrap } from './syntax.js';
import { readVariable } from './variables.js';

export function keyOf(run: DryRun, node: t.Node, computed: boolean | undefined, scope: Scope): Key | Unknown {
  return computed ? toKey(run, evaluate(run, node, scope)) : nameOf(node);
}

function evaluateObject(run: DryRun, node: t.ObjectExpression, scope: Scope): Obj {
  const object = new Obj();
  for (const field of node.properties) {
    if (field.type === 'SpreadElement') copyProperties(run, object, evaluate(run, field.argument, scope));
    else if (field.type === 'ObjectMethod') defineMethod(run, object, field, scope);
    else {
      const key = keyOf(run, field.key, field.computed, scope);
      const value = evaluate(run, field.value, scope, typeof key === 'string' ? key : '');
      if (key === '__proto__' && !field.computed && !field.shorthand) setPrototype(run, object, value);
      else if (key instanceof Unknown) defineProperty(run, object, key, value);
      else object.put(key, value);
    }
  }
  return object;
}

function evaluateFunction(node: t.FunctionExpression, outer: Scope, name?: string): Closure {
  if (!node.id) return new Closure(node, outer, name);
  const closure = new Closure(node, outer.child(), node.id.name);
  closure.scope.declare(node.id.name, closure);
  return closure;
}

const FALSY = [undefined, null, false, 0, 0n, Number.NaN, ''];

function logical(run: DryRun, operator: string, left: Value, right: () => Value): Value {
  const goesOn = operator === '??' ? nullishnessOf(left) : operator === '&&' ? truthOf(left) : negate(left);
  if (!(goesOn instanceof Unknown)) return goesOn ? right() : left;
  const stops = (value: Value): boolean => (operator === '??' ? !isNullish(value) : !value === (operator === '&&'));
  const isListed = left instanceof Unknown && left.exhaustive;
  const kept = isListed ? left.options.filter(stops) : operator === '&&' ? FALSY : [left];
  return oneOf(goesOn, [...kept, ...speculateEach(run, goesOn, [right])]);
}

function evaluateUnary(run: DryRun, { operator, argument }: t.UnaryExpression, scope: Scope): Value {
  const target = unwrap(argument);
  if (operator === 'delete' && 'property' in target && 'object' in target && 'computed' in target) {
    deleteProperty(run, evaluate(run, target.object, scope), keyOf(run, target.property, target.computed, scope));
    return true;
  }
  const value = evaluate(run, argument, scope);
  if (operator === '!') return negate(value);
  if (operator === 'typeof') return typeOf(value);
  if (operator === '~') return binary(run, '^', value, typeof value === 'bigint' ? -1n : -1);
  if (operator === '-') return typeof value === 'bigint' ? -value : binary(run, '*', value, -1);
  return operator === '+' ? binary(run, '*', value, 1) : undefined;
}

/** Evaluates an assignment's target once, for reading and writing. */
function place(run: DryRun, target: t.Node, scope: Scope): { read(): Value; write(value: Value): Value } {
  const node = unwrap(target);
  const isMember = node.type === 'MemberExpression';
  const object = isMember ? evaluate(run, node.object, scope) : undefined;
  const key = isMember ? keyOf(run, node.property, node.computed, scope) : '';
  return {
    read: () => (isMember ? getProperty(run, object, key) : evaluate(run, node, scope)),
    write(value) {
      if (isMember) setProperty(run, object, key, value);
      else bind(run, node, value, scope, 'assign');
      return value;
    },
  };
}

function evaluateAssignment(run: DryRun, node: t.AssignmentExpression, scope: Scope): Value {
  const { read, write } = place(run, node.left, scope);
  const right = (): Value => evaluate(run, node.right, scope, nameGivenBy(node.left));
  const operator = node.operator.slice(0, -1);
  if (operator === '') return write(right());
  if (['&&', '||', '??'].includes(operator)) return logical(run, operator, read(), () => write(right()));
  return write(binary(run, operator, read(), right()));
}

function evaluateUpdate(run: DryRun, node: t.UpdateExpression, scope: Scope): Value {
  const { read, write } = place(run, node.argument, scope);
  const value = read();
  const one = typeof value === 'bigint' ? 1n : 1;
  const old = binary(run, '*', value, one);
  const next = write(binary(run, node.operator === '++' ? '+' : '-', old, one));
  return node.prefix ? next : old;
}

/** `name` is what an anonymous function or class here would be called. */
export function evaluate(run: DryRun, node: t.Node, scope: Scope, name?: string): Value {
  run.spend();
  const bare = unwrap(node);
  const { purity } = run.loader.data;
  const value = purity
    ? purity.track(compute.bind(undefined, run, bare, scope, name), bare.type === 'Identifier')
    : compute(run, bare, scope, name);
  // Nearly any use of an unknown value can throw.
  if (value instanceof Unknown) mayThrow(run, value);
  return value;
}

function compute(run: DryRun, node: t.Node, scope: Scope, name?: string): Value {
  if (isConstantNode(node)) return constantOf(run, node);
  switch (node.type) {
    case 'TemplateLiteral':
      return concatenate(
        run,
        node.quasis.flatMap(({ value }, index) => {
          const expression = node.expressions[index];
          const part = expression ? evaluate(run, expression, scope) : '';
          // The next expression may change this one's object.
          return [value.cooked, part instanceof Obj ? toText(run, part) : part];
        }),
      );
    case 'Identifier':
      return readVariable(run, node.name, node, scope);
    case 'ThisExpression':
      return scope.frame.self;
    case 'ArrayExpression': {
      const { items, open } = evaluateList(run, node.elements, scope);
      // A copy has no spare room.
      return new Arr(items.slice(), open);
    }
    case 'ObjectExpression':
      return evaluateObject(run, node, scope);
    case 'ArrowFunctionExpression':
      return new Closure(node, scope, name);
    case 'FunctionExpression':
      return evaluateFunction(node, scope, name);
    case 'ClassExpression':
      return evaluateClass(run, node, scope, name);
    case 'MemberExpression':
    case 'OptionalMemberExpression':
    case 'CallExpression':
    case 'OptionalCallExpression':
      return evaluateChain(run, node, scope);
    case 'NewExpression':
      return evaluateNew(run, node, scope);
    case 'TaggedTemplateExpression':
      return evaluateTag(run, node, scope);
    case 'UnaryExpression':
      return evaluateUnary(run, node, scope);
    case 'BinaryExpression':
      return binary(run, node.operator, evaluate(run, node.left, scope), evaluate(run, node.right, scope));
    case 'LogicalExpression':
      return logical(run, node.operator, evaluate(run, node.left, scope), () => evaluate(run, node.right, scope));
    case 'ConditionalExpression': {
      const truth = truthOf(evaluate(run, node.test, scope));
      if (!(truth instanceof Unknown)) return evaluate(run, truth ? node.consequent : node.alternate, scope);
      const branches = [node.consequent, node.alternate].map((branch) => () => evaluate(run, branch, scope));
      return join(truth, speculateEach(run, truth, branches));
    }
    case 'SequenceExpression':
      return node.expressions.map((expression) => evaluate(run, expression, scope)).at(-1);
    case 'AssignmentExpression':
      return evaluateAssignment(run, node, scope);
    case 'UpdateExpression':
      return evaluateUpdate(run, node, scope);
    case 'AwaitExpression':
      return evaluateAwait(run, node, scope);
    case 'YieldExpression':
      return evaluateYield(run, node, scope);
    case 'TSQualifiedName':
      return getProperty(run, evaluate(run, node.left, scope), node.right.name);
    case 'MetaProperty':
      if (node.meta.name === 'import') return scope.find('import.meta')?.value;
      return new Unknown('`new.target`', { node, source: scope.source });
    default:
      return new Unknown(node.type.startsWith('JSX') ? 'JSX' : `a ${node.type}`, { node, source: scope.source });
  }
}
