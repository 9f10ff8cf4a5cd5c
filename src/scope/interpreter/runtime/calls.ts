import { instantiate } from '../language/classes.js';
import { callClosure } from '../language/functions.js';
import { ClassValue, Closure, isCallable, isConstructor, Native } from './callables.js';
import { speculateEach } from './doubt.js';
import { callUnknown } from './escape.js';
import { getProperty } from './properties.js';
import type { DryRun } from './run.js';
import { isExpect, oneOf, Unknown } from './unknown.js';
import { Arr, isNullish, isPrimitive, type Key, Obj, Proxied, type Value } from './values.js';

/** Tries each thing that an unknown value may be. */
function tryOptions(run: DryRun, unknown: Unknown, args: Value[], tries: (() => Value)[], self?: Value): Value {
  const results = speculateEach(run, unknown, tries);
  return unknown.exhaustive ? oneOf(unknown, results) : callUnknown(run, unknown, args, self).derived(results);
}

export function call(run: DryRun, callee: Value, args: Value[], self?: Value): Value {
  run.spend();
  if (callee instanceof Closure) return callClosure(run, callee, args, { self, args, home: callee.home });
  if (callee instanceof Native) return callee.call(run, args, self);
  if (callee instanceof Unknown) {
    if (run.registry.declareEitherWay(callee, args)) return undefined;
    const tries = callee.options.filter(isCallable).map((option) => () => call(run, option, args, self));
    return tryOptions(run, callee, args, tries, self);
  }
  if (!(callee instanceof Proxied)) throw run.error('it calls something that is not a function');
  const trap = getProperty(run, callee.handler, 'apply');
  if (trap === undefined) return call(run, callee.target, args, self);
  return call(run, trap, [callee.target, self, new Arr(args)], callee.handler);
}

/** Calls `method`, already read from `self[key]`. Each value that `self` may be is paired with its own method. */
export function callMethod(run: DryRun, self: Value, key: Key | Unknown, method: Value, args: Value[]): Value {
  if (!(self instanceof Unknown && method instanceof Unknown)) return call(run, method, args, self);
  if (key === 'extend' && isExpect(self) && args[0] instanceof Obj) run.matchers.push(args[0]);
  run.loader.data.purity?.noteChange(self, key);
  if (run.registry.declareEitherWay(method, args)) return undefined;
  const tries = self.options
    .filter((option) => !isNullish(option))
    .map((option) => () => call(run, getProperty(run, option, key), args, option));
  return tryOptions(run, self, args, tries);
}

export function construct(run: DryRun, callee: Value, args: Value[]): Value {
  if (callee instanceof Proxied) return construct(run, callee.target, args);
  if (callee instanceof Native) {
    const made = (callee.construct ?? callee.call)(run, args, undefined);
    return isPrimitive(made) ? run.unknown('a boxed value') : made;
  }
  if (callee instanceof Unknown) {
    const tries = callee.options.filter(isCallable).map((option) => () => construct(run, option, args));
    return tryOptions(run, callee, args, tries);
  }
  if (!(callee instanceof ClassValue || (callee instanceof Closure && isConstructor(callee))))
    throw run.error('it uses `new` on something that is not a class');
  const prototype = getProperty(run, callee, 'prototype');
  const instance = new Obj(prototype instanceof Obj ? prototype : undefined);
  if (prototype instanceof Unknown) instance.open = prototype.derived();
  const result = instantiate(run, callee, instance, args);
  if (result instanceof Unknown && !(result.exhaustive && result.options.every(isPrimitive)))
    return result.derived([instance, result]);
  return result instanceof Obj ? result : instance;
}
