import type { CallExpression, Node, OptionalCallExpression } from '@babel/types';
import { boundNames, nameOf, unwrap } from '../interpreter/language/syntax.js';
import { ClassValue, Closure, isCallable, Native, Registrar } from '../interpreter/runtime/callables.js';
import { call } from '../interpreter/runtime/calls.js';
import type { Scope } from '../interpreter/runtime/scope.js';
import { Unknown } from '../interpreter/runtime/unknown.js';
import { Arr, isPrimitive, type Obj, Table, type Value } from '../interpreter/runtime/values.js';
import { evaluate, evaluateList, itemsOf, keyOf, mayBeEmpty } from './expressions.js';
import { named, readMember, readVariable, writeMember } from './members.js';
import { noteOwnResult } from './own-result.js';
import { bind } from './patterns.js';
import { execute, handleFailure } from './statements.js';
import { compose, Instance, print, Term } from './terms.js';
import type { Activation, Trace } from './trace.js';

const DEEPEST_CALL = 40;
const SKIP_ON_INFO = /^(?:testInfo|test\.info\(\)|test)\.(skip|fixme|fail)$/;
/** Built-ins that change nothing, and that the interpreter can therefore be asked about. */
const PURE = /^(entries|keys|values|join|slice|concat|includes|at|stringify|String|Number)$/;
/** Calls that do nothing to the product. */
const NO_STEP = /^(test\.info|console\.|Promise\.)|\.(locator|frameLocator|getBy\w+|first|last|nth|filter)$/;
const TIMER = /^(globalThis\.)?set(Timeout|Interval|Immediate)$/;
/** These call a function for each item or event, of which there may be none. */
const FOR_EACH = /^(forEach|map|flatMap|filter|every|some|find\w*|reduce\w*|on|once|route)$/;
const MUTATING = /^(push|pop|shift|unshift|splice|sort|reverse|fill|add|set|delete|clear)$/;

export function callFunction(trace: Trace, closure: Closure, args: Value[], self?: Value, isBody = false): Value {
  trace.burn();
  const { node } = closure;
  const opaque = (): Term => new Term(`${closure.name}(${args.map(print).join(', ')})`);
  if (trace.fuelLeft < 0 || trace.stack.length > DEEPEST_CALL) trace.isPartial = true;
  // A wrapper may well be entered again by the callback that it was given.
  const entries = trace.stack.filter((each) => each.node === node).length;
  if (trace.isPartial || entries > (args.some(isCallable) ? 3 : 0)) return opaque();
  const scope = closure.scope.child(node.type === 'ArrowFunctionExpression' ? undefined : { self, home: closure.home });
  const activation: Activation = { node, isBody, returns: [], results: [], guards: trace.guards.length };
  trace.functions.add(node);
  trace.stack.push(activation);
  const elements = node.params.filter((param) => nameOf(param) !== 'this');
  bind(trace, { type: 'ArrayPattern', elements } as Node, new Arr(args), scope);
  for (const name of elements.filter(({ type }) => type === 'TSParameterProperty').flatMap(boundNames))
    writeMember(trace, self, name, readVariable(trace, name, scope));
  if (node.body.type === 'BlockStatement') execute(trace, node.body, scope);
  else activation.results.push(evaluate(trace, node.body, scope));
  trace.stack.pop();
  for (const { cases, progress } of activation.returns)
    if (trace.progress > progress) for (const when of cases) trace.skips.push({ word: 'return', when });
  const { results } = activation;
  return results.length < 2 ? results[0] : (results.find((result) => result instanceof Instance) ?? opaque());
}

function initialize(trace: Trace, type: Value, instance: Value, args: Value[]): void {
  if (type instanceof Closure) callFunction(trace, type, args, instance);
  if (!(type instanceof ClassValue) || !type.definition || trace.fuelLeft < 0) return;
  if (!type.init) initialize(trace, type.parent, instance, args);
  else callFunction(trace, type.init, args, instance);
  // After the constructor, so that fields see what `super` and parameter properties set; what it assigned stands.
  const scope = type.definition.scope.child({ self: instance });
  for (const field of type.definition.node.body.body) {
    if (!('value' in field) || !field.value || field.static) continue;
    const key = nameOf(field.key);
    if (!trace.properties.get(instance as Obj)?.has(key))
      writeMember(trace, instance, key, evaluate(trace, field.value, scope));
  }
}

export function construct(trace: Trace, type: Value, args: Value[], callee: Node): Value {
  if (!(type instanceof ClassValue || type instanceof Closure)) {
    const promises = trace.promises;
    if (nameOf(callee) === 'Promise') trace.promises++;
    runCallbacks(trace, args);
    trace.promises = promises;
    return compose(
      args,
      (texts) => `new ${callee.type === 'Identifier' ? callee.name : print(type)}(${texts.join(', ')})`,
    );
  }
  const instance = new Instance(type.name, readMember(trace, type, 'prototype'));
  // Classes may construct each other in their fields.
  const node = type instanceof ClassValue ? type.definition?.node : undefined;
  if (trace.stack.some((each) => each.node === node)) return instance;
  trace.stack.push({ node: node ?? callee, isBody: false, returns: [], results: [], guards: trace.guards.length });
  initialize(trace, type, instance, args);
  trace.stack.pop();
  return instance;
}

/** Code that is not read is taken to call each function that it is given, once. */
function runCallbacks(trace: Trace, args: Value[]): Value[] {
  const unknowns = (closure: Closure): Value[] => closure.node.params.map((_, index) => new Term(`$${index}`));
  return args.filter((arg) => arg instanceof Closure).map((arg) => callFunction(trace, arg, unknowns(arg)));
}

function callBuiltIn(trace: Trace, callee: Native, self: Value, key: string, args: Value[]): Value {
  const [first, ...rest] = args;
  if (self instanceof Closure && key === 'bind')
    return new Term(self.name, { call: (more) => callFunction(trace, self, [...rest, ...more], first) });
  if (self instanceof Closure)
    return callFunction(trace, self, key === 'apply' ? (itemsOf(trace, rest[0]) ?? []) : rest, first);
  const items = itemsOf(trace, self);
  if (items && first instanceof Closure && (key === 'forEach' || key === 'map'))
    return new Arr(items.map((item, index) => callFunction(trace, first, [item, index, self])));
  if ((self instanceof Arr || self instanceof Table) && MUTATING.test(key)) trace.altered.add(self);
  const isPure =
    (typeof self === 'string' || PURE.test(key)) &&
    !args.some((arg) => isCallable(arg) || trace.altered.has(arg) || trace.properties.has(arg as Obj));
  const result = isPure ? trace.ask((run) => call(run, callee, args, self)) : new Unknown(key);
  if (!(result instanceof Unknown)) return result;
  trace.perhaps(FOR_EACH.test(key) && mayBeEmpty(trace, self), () => runCallbacks(trace, args));
  return compose(
    [self, ...args],
    ([holder, ...texts]) =>
      `${self instanceof Native || self === undefined ? '' : `${holder}.`}${key}(${texts.join(', ')})`,
  );
}

/** The assertions since `mark` are those of the call's own operands. */
function callOpaque(trace: Trace, callee: Value, args: Value[], mark: number): Value {
  const name = print(callee);
  if (name === 'test.step.skip') return undefined;
  if (name === 'Promise.all') return args[0];
  const [, body] = args;
  if (name === 'test.step' && body instanceof Closure)
    return callFunction(trace, body, [new Term('step')], undefined, trace.stack.at(-1)?.isBody);
  trace.perhaps(FOR_EACH.test(name.slice(name.lastIndexOf('.') + 1)), () => runCallbacks(trace, args));
  // Only a promise can make the test wait for a timer.
  if (name === 'Promise.allSettled' || (TIMER.test(name) && trace.promises === 0)) trace.mute(mark);
  const result = new Term(`${name}(${args.map(print).join(', ')})`);
  if (!NO_STEP.test(name)) trace.steps.push(result.reason);
  return result;
}

function skipWordOf(callee: Value): string | undefined {
  if (callee instanceof Registrar) return callee.modifiers[0];
  if (!(callee instanceof Term)) return undefined;
  return callee.reason === 'step.skip' ? callee.reason : SKIP_ON_INFO.exec(callee.reason)?.[1];
}

export function evaluateCall(trace: Trace, node: CallExpression | OptionalCallExpression, scope: Scope): Value {
  const target = unwrap(node.callee);
  const mark = trace.assertions.length;
  const isMethod = target.type === 'MemberExpression' || target.type === 'OptionalMemberExpression';
  const holder = isMethod ? evaluate(trace, target.object, scope) : undefined;
  const property = isMethod ? keyOf(trace, target.property, target.computed, scope) : nameOf(target);
  const key = typeof property === 'string' ? property : print(property);
  const self = isMethod && target.object.type === 'Super' ? scope.frame.self : holder;
  const callee = isMethod ? readMember(trace, holder, key, self) : evaluate(trace, target, scope);
  const args = evaluateList(trace, node.arguments, scope).items;
  const [first] = args;

  if (target.type === 'Super') {
    initialize(trace, readMember(trace, callee, 'constructor'), scope.frame.self, args);
    return undefined;
  }
  if ((target.type === 'Import' || (!isMethod && key === 'require')) && typeof first === 'string')
    return named(
      trace,
      trace.ask((run) => run.loader.require(first, scope.source.file)),
      first,
    );
  const handlerAt = isMethod ? ['catch', 'then'].indexOf(key) : -1;
  const handler = node.arguments[handlerAt];
  if (handler && !isPrimitive(args[handlerAt])) {
    handleFailure(trace, mark, trace.stack.length + 1, () => {
      if (nameOf(handler.type === 'MemberExpression' ? handler.property : handler) === 'reject') trace.exit(true);
      runCallbacks(trace, [args[handlerAt]]);
    });
    return key === 'catch' ? holder : callOpaque(trace, callee, [first], mark);
  }
  if (key === 'reject' || (key === 'fail' && print(callee) === 'assert')) trace.exit(true);
  if (/^(pop|shift|splice)$/.test(key)) noteOwnResult(trace, holder, key);
  const word = skipWordOf(callee);
  if (word) {
    trace.skip(word, args.length === 0 || first);
    trace.skipCalls.add(node);
    return undefined;
  }
  if (callee instanceof Term && callee.traits.call) return callee.traits.call(args, node.arguments, scope.source.text);
  if (!(callee instanceof Closure || callee instanceof Native))
    return callOpaque(trace, isPrimitive(callee) ? new Term(`${print(holder)}.${key}`) : callee, args, mark);
  const result =
    callee instanceof Closure ? callFunction(trace, callee, args, self) : callBuiltIn(trace, callee, self, key, args);
  trace.lastCall = `${key}(${args.map(print).join(', ')})`;
  return result;
}
