import path from 'node:path';
import type { CallExpression, Node, OptionalCallExpression } from '@babel/types';
import { boundNames, nameOf, unwrap } from '../interpreter/language/syntax.js';
import { ClassValue, Closure, isCallable, Native, Registrar } from '../interpreter/runtime/callables.js';
import { call } from '../interpreter/runtime/calls.js';
import type { Scope } from '../interpreter/runtime/scope.js';
import { Unknown } from '../interpreter/runtime/unknown.js';
import { Arr, isPrimitive, Obj, Pattern, Table, type Value } from '../interpreter/runtime/values.js';
import { recordWait } from './assertions.js';
import { branchOn, opposite } from './branches.js';
import { catchAll, catchBranch, checksSince, handleFailure, isRejecter, type Mark, markOf } from './catches.js';
import { evaluate, evaluateList, itemsOf, keyOf, mayBeEmpty } from './expressions.js';
import { drop } from './flaws.js';
import { named, readMember, readVariable, writeMember } from './members.js';
import { noteOwnResult } from './own-result.js';
import { bind } from './patterns.js';
import { resultOf, WAITS } from './playwright-calls.js';
import type { CallSite } from './reached.js';
import { spellOnce, textOf } from './spelling.js';
import { execute } from './statements.js';
import { Basis, basisOf, compose, fromProduct, Instance, Pending, print, settle, Term, traitsOf } from './terms.js';
import type { Activation, Trace } from './trace.js';

const DEEPEST_CALL = 40;
/** The index stops following a long helper, such as a logger, once it has checked nothing in this many calls of a test. */
const MOST_IDLE_CALLS = 3;
const LONG_CALL = 30;
const SKIP_ON_INFO = /^(?:testInfo|test\.info\(\)|test)\.(skip|fixme|fail)$/;
/** Built-ins that change nothing, and that the interpreter can therefore be asked about. */
const PURE = /^(entries|keys|values|join|slice|concat|includes|at|stringify|String|Number)$/;
/** Calls that do nothing to the product. */
const NO_STEP = /^(test\.info|console\.|Promise\.)|\.(locator|frameLocator|getBy\w+|first|last|nth|filter)$/;
const TIMER = /^(globalThis\.)?set(Timeout|Interval|Immediate)$/;
/** These call a function for each item or event, of which there may be none. */
const FOR_EACH = /^(forEach|map|flatMap|filter|every|some|find\w*|reduce\w*|on|once|route)$/;
const HANDLER = /^(on|once|route|addListener|addEventListener|exposeFunction|exposeBinding)$/;
const MUTATING = /^(push|pop|shift|unshift|splice|sort|reverse|fill|add|set|delete|clear)$/;

function activationOf({ guards, reached, awaited }: Trace, node: Node): Activation {
  return { node, isBody: false, returns: [], results: [], guards: guards.length, branches: reached.open, awaited };
}

/** What a function gives for certain, as the index takes it. */
function indexedResult(
  { node, name }: Closure,
  { results, catcher }: Activation,
  args: Value[],
  isSure: boolean,
): Value {
  const [result, ...others] = results.map(settle);
  const instance = [result, ...others].find((each) => each instanceof Instance);
  if (instance) return instance;
  const { kind, call } = traitsOf(result);
  // A function that does more than ask may well be called for the rest.
  const isAside = kind === 'visibility' && node.body.type === 'BlockStatement' && node.body.body.length > 1;
  if (!catcher && others.length === 0 && (call || !(result instanceof Term) || (isSure && !isAside))) return result;
  const basis = results.reduce<number>((all, each) => all | basisOf(each), catcher ? Basis.product : 0);
  return new Term(`${name}(${args.map(print).join(', ')})`, { basis: basis || undefined, catcher });
}

/** It holds no code, so nothing is lost by not knowing it. */
function isData(value: Value, depth = 0): boolean {
  if (!(value instanceof Obj)) return depth === 0 ? isPrimitive(value) : !traitsOf(value).kind && !traitsOf(value).call;
  if (isCallable(value) || value instanceof Instance || depth > 2) return depth > 2;
  const parts = value instanceof Arr ? value.items : [...value.props.values()];
  return parts.slice(0, 100).every((part) => isData(part as Value, depth + 1));
}

/** It was computed from constants, in a way that is not followed. */
function isOfConstants(value: Value): boolean {
  return value instanceof Term && basisOf(value) === 0 && !value.traits.kind && !value.traits.call;
}

export function callFunction(trace: Trace, closure: Closure, args: Value[], self?: Value, isBody = false): Value {
  trace.burn();
  const { node } = closure;
  const opaque = (): Term => new Term(`${closure.name}(${args.map(print).join(', ')})`);
  if (trace.fuelLeft < 0 || trace.stack.length > DEEPEST_CALL) trace.isPartial = true;
  // A wrapper may well be entered again by the callback that it was given.
  const entries = trace.stack.filter((each) => each.node === node).length;
  if (trace.isPartial || entries > (args.some(isCallable) ? 3 : 0)) return opaque();
  const idle = trace.idleCalls.get(node);
  if (idle && idle.count >= MOST_IDLE_CALLS && !args.some(isCallable)) {
    const result = new Term(opaque().reason, { basis: idle.basis });
    return node.async ? new Pending(result, []) : result;
  }
  const fuelBefore = trace.fuelLeft;
  const scope = closure.scope.child(node.type === 'ArrowFunctionExpression' ? undefined : { self, home: closure.home });
  const statements = node.body.type === 'BlockStatement' ? node.body.body : undefined;
  const activation: Activation = { ...activationOf(trace, node), isBody, statements };
  const mark = markOf(trace);
  trace.functions.add(node);
  trace.stack.push(activation);
  const elements = node.params.filter((param) => nameOf(param) !== 'this');
  for (const [index, param] of elements.entries())
    if (param.type === 'RestElement') bind(trace, param.argument, new Arr(args.slice(index)), scope);
    else bind(trace, param, args[index], scope);
  for (const name of elements.filter(({ type }) => type === 'TSParameterProperty').flatMap(boundNames))
    writeMember(trace, self, name, readVariable(trace, name, scope));
  const isSure = !statements || execute(trace, node.body, scope) === 'return';
  if (!statements) activation.results.push(evaluate(trace, node.body, scope));
  trace.stack.pop();
  trace.reached.open = activation.branches;
  if (trace.isIndexing) {
    const result = indexedResult(closure, activation, args, isSure);
    const isIdle = trace.reached.checks.length === mark.checks && (result === undefined || result instanceof Term);
    if (!isIdle) trace.idleCalls.set(node, { count: -Infinity });
    else if (fuelBefore - trace.fuelLeft > LONG_CALL)
      trace.idleCalls.set(node, { count: (idle?.count ?? 0) + 1, basis: basisOf(result) });
    const isPromise = node.async
      ? !node.generator
      : isSure && activation.results.every((each) => each instanceof Pending);
    return isPromise ? new Pending(result, checksSince(trace, mark)) : result;
  }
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
  trace.stack.push(activationOf(trace, node ?? callee));
  initialize(trace, type, instance, args);
  trace.stack.pop();
  return instance;
}

/** Code that is not read is taken to call each function that it is given, once. */
function runCallbacks(trace: Trace, args: Value[], basis = Basis.product): Value[] {
  const unknowns = (closure: Closure): Value[] =>
    closure.node.params.map((_, index) => new Term(`$${index}`, { basis }));
  return args.filter((arg) => arg instanceof Closure).map((arg) => callFunction(trace, arg, unknowns(arg)));
}

/** Only a promise can make the test wait for a timer. */
const isLooseTimer = ({ promises }: Trace, name: string): boolean => TIMER.test(name) && promises === 0;

/** Runs the functions that `holder`'s method is given, which it may never call. */
function runGiven(trace: Trace, holder: Value, key: string, args: Value[], site: CallSite, mayNotRun: boolean): void {
  if (!args.some((arg) => arg instanceof Closure)) return;
  const isHandler = HANDLER.test(key) || isLooseTimer(trace, key);
  const isLoop = !isHandler && FOR_EACH.test(key);
  const decider = isHandler ? fromProduct(`${key} ${print(args[0])}`) : isLoop ? holder : undefined;
  const isSure = /^(then|finally)$/.test(key) || (isLoop && !mayNotRun);
  const branch = isSure ? undefined : branchOn(isLoop ? 'loop' : 'handler', decider, site.name, site.source);
  const run = (): Value[] => runCallbacks(trace, args, isLoop ? basisOf(holder) : undefined);
  const results = trace.perhaps(mayNotRun, () => trace.reached.within(branch, run));
  trace.mayBeFlawed ||= key === 'forEach';
  if (key === 'forEach') for (const result of results) drop(trace, result, site);
}

function callBuiltIn(trace: Trace, callee: Native, self: Value, key: string, args: Value[], site: CallSite): Value {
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
    // Patterns run in a sandbox, which costs more than the index gains.
    !(trace.isIndexing && args.some((arg) => arg instanceof Pattern)) &&
    !args.some((arg) => isCallable(arg) || trace.altered.has(arg) || trace.properties.has(arg as Obj));
  const result = isPure ? trace.ask((run) => call(run, callee, args, self)) : new Unknown(key);
  if (!(result instanceof Unknown)) return result;
  runGiven(trace, self, key, args, site, FOR_EACH.test(key) && mayBeEmpty(trace, self));
  return compose(
    [self, ...args],
    ([holder, ...texts]) =>
      `${self instanceof Native || self === undefined ? '' : `${holder}.`}${key}(${texts.join(', ')})`,
  );
}

/** The checks since `mark` are those of the call's own operands. */
function callOpaque(trace: Trace, callee: Value, holder: Value, args: Value[], mark: Mark, site: CallSite): Value {
  const name = print(callee);
  const key = name.slice(name.lastIndexOf('.') + 1);
  const [first, body] = args;
  if (name === 'Promise.all' && !trace.isIndexing) return first;
  if (name === 'Promise.all')
    return new Pending(first instanceof Arr ? new Arr(first.items.map(settle)) : first, checksSince(trace, mark));
  if (name === 'test.step.skip' && !trace.isIndexing) return undefined;
  if (name.startsWith('test.step') && body instanceof Closure) {
    const skipped = key === 'skip' ? branchOn('step', fromProduct(name), site.name, site.source) : undefined;
    const isBody = trace.stack.at(-1)?.isBody;
    return trace.reached.within(skipped, () => callFunction(trace, body, [new Term('step')], undefined, isBody));
  }
  runGiven(trace, holder, key, args, site, FOR_EACH.test(key));
  if (name === 'Promise.allSettled' || isLooseTimer(trace, name)) trace.mute(mark.assertions);
  const text = `${name}(${args.map(print).join(', ')})`;
  if (/^Promise\.(allSettled|race|any)$/.test(name) && trace.isIndexing) {
    const checks = checksSince(trace, mark, first);
    // Of several outcomes that race, all but one are meant to lose.
    const uses = key === 'allSettled' ? { isUsed: true } : { isHandled: checks.length > 1 };
    const catcher = catchAll(checks, { ...site, reason: name, ...uses });
    return new Term(text, { catcher, basis: Basis.product });
  }
  if (trace.isIndexing)
    return name.startsWith('console.') ? undefined : resultOf(trace, text, name, holder, args, site);
  // The first to settle decides a race, which is harmless only if the rival can do nothing but fail.
  if (
    /^Promise\.(race|any)$/.test(name) &&
    (key === 'any' || !/\b(reject|throw)\b/.test(textOf(site.node, site.source)))
  )
    for (const each of trace.assertions.slice(mark.assertions)) each.isConditional = true;
  if (WAITS.test(key)) recordWait(trace, print(holder), key, args.slice(0, 1));
  trace.mayBeFlawed ||= key === 'isVisible' || key === 'isHidden';
  const result = new Term(text);
  if (!NO_STEP.test(name)) trace.steps.push(result.reason);
  return result;
}

/** What the product gives is left open, though its source may tell. A helper's own sums, and its options, are not. */
function mayBeProduct(trace: Trace, callee: Closure, args: Value[], { source }: Scope): boolean {
  if (trace.stack.at(-1)?.isBody) return true;
  const isOwn = callee.scope.source === source && source !== trace.run.loader.entry;
  return !isOwn && !args.some((arg) => arg === undefined || (arg instanceof Obj && !(arg instanceof Arr)));
}

function skipWordOf(callee: Value): string | undefined {
  if (callee instanceof Registrar) return callee.modifiers[0];
  if (!(callee instanceof Term)) return undefined;
  return callee.reason === 'step.skip' ? callee.reason : SKIP_ON_INFO.exec(callee.reason)?.[1];
}

export function evaluateCall(trace: Trace, node: CallExpression | OptionalCallExpression, scope: Scope): Value {
  const target = unwrap(node.callee);
  const mark = markOf(trace);
  const whole = trace.awaited?.argument === node ? trace.awaited : node;
  const isMethod = target.type === 'MemberExpression' || target.type === 'OptionalMemberExpression';
  const holder = isMethod ? evaluate(trace, target.object, scope) : undefined;
  const property = isMethod ? keyOf(trace, target.property, target.computed, scope) : nameOf(target);
  const key = typeof property === 'string' ? property : print(property);
  const self = isMethod && target.object.type === 'Super' ? scope.frame.self : holder;
  const callee = isMethod ? readMember(trace, holder, key, self) : evaluate(trace, target, scope);
  const site = { node: whole, name: isMethod ? target.property : target, source: scope.source, scope };
  const failing = isMethod && (key === 'catch' || key === 'then') ? checksSince(trace, mark, holder) : [];
  const { isLogging } = trace;
  trace.isLogging ||= isMethod && nameOf(target.object) === 'console';
  const args = node.arguments.some(({ type }) => type === 'SpreadElement')
    ? evaluateList(trace, node.arguments, scope).items
    : node.arguments.map((each) => evaluate(trace, each, scope));
  trace.isLogging = isLogging;
  const [first] = args;
  trace.onCall?.({ key, callee, holder, args, site });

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
    const callback = args[handlerAt];
    const branch = catchBranch(site.name, callback instanceof Closure ? callback.node.params[0] : undefined, scope);
    const catcher = handleFailure(trace, { mark, checks: failing, calls: trace.stack.length + 1, branch }, (error) => {
      if (isRejecter(handler)) trace.exit(true);
      if (trace.isIndexing && callback instanceof Closure) callFunction(trace, callback, [error]);
      else runCallbacks(trace, [callback]);
    });
    const fulfilled = opposite(branch, { kind: 'try', isExcused: true });
    // What the promise itself checks is the alternative to what its handler does.
    const result = trace.reached.within(fulfilled, () =>
      key === 'catch' ? holder : callOpaque(trace, callee, holder, [first], mark, site),
    );
    fulfilled.checks.push(...failing);
    if (!trace.isIndexing || settle(result) instanceof Obj) return settle(result);
    const kind = traitsOf(settle(result)).kind === 'visibility' ? 'visibility' : undefined;
    const answer = { ...catcher, isHandled: catcher.isHandled || catcher.isUsed, isUsed: true };
    return new Term(print(result), { kind, catcher: Object.assign(catcher, answer), basis: Basis.product });
  }
  // An annotation is only shown, like a log.
  const isKept = key === 'push' && !print(holder).endsWith('.annotations');
  if (isKept && isMethod && trace.isIndexing && trace.reached.open.length > 0)
    bind(trace, target.object, new Term(nameOf(target.object), { basis: basisOf(first) }), scope, true);
  if (key === 'reject' || (key === 'fail' && print(callee) === 'assert')) trace.exit(true);
  if (/^(pop|shift|splice)$/.test(key)) noteOwnResult(trace, holder, key);
  const word = skipWordOf(callee);
  if (word) {
    trace.skip(word, args.length === 0 || first);
    trace.skipCalls.add(node);
    if (word === 'step.skip' && (args.length === 0 || first)) {
      const isAlways = args.length === 0 || node.arguments[0]?.type === 'BooleanLiteral';
      const branch = branchOn('step', isAlways ? fromProduct(word) : first, site.name, site.source);
      const isExcused = branch.isExcused || trace.reached.open.some((each) => each.isExcused);
      trace.reached.enter({ ...branch, isExcused, until: 'function' });
    }
    return undefined;
  }
  if (callee instanceof Term && callee.traits.call) return callee.traits.call(args, node.arguments, site);
  if (!(callee instanceof Closure || callee instanceof Native)) {
    const unread = isPrimitive(callee) ? new Term(`${print(holder)}.${key}`) : callee;
    // After `?.` there may be no result at all.
    const isOptional = node.type === 'OptionalCallExpression' && traitsOf(holder).kind === 'locator';
    return callOpaque(trace, unread, isOptional ? fromProduct(print(holder)) : holder, args, mark, site);
  }
  const result =
    callee instanceof Closure
      ? callFunction(trace, callee, args, self)
      : callBuiltIn(trace, callee, self, key, args, site);
  if (!trace.isIndexing) trace.lastCall = `${key}(${args.map(print).join(', ')})`;
  if (!trace.isIndexing && !isMethod && callee instanceof Closure && result !== undefined && isData(result))
    trace.sources.set(key, { file: path.basename(callee.scope.source.file), code: spellOnce(callee.node) });
  const isProduct =
    callee instanceof Closure && (result instanceof Pending || mayBeProduct(trace, callee, args, scope));
  if (!trace.isIndexing || !isProduct || !(isData(settle(result)) || isOfConstants(settle(result)))) return result;
  const unknown = fromProduct(`${isMethod ? `${print(holder)}.` : ''}${key}(${args.map(print).join(', ')})`);
  return result instanceof Pending ? new Pending(unknown, result.checks) : unknown;
}
