// The only bridge to the host's built-ins: constants are copied out, and results are copied back in.
import vm from 'node:vm';
import { type Behaviour, Native } from '../runtime/callables.js';
import { mayThrow } from '../runtime/doubt.js';
import { callUnknown } from '../runtime/escape.js';
import { checkSize, LIMITS, LimitExceeded } from '../runtime/limits.js';
import { onHost } from '../runtime/operators.js';
import { getProperty, openness, ownKeys } from '../runtime/properties.js';
import type { Run } from '../runtime/run.js';
import { Unknown } from '../runtime/unknown.js';
import { Arr, isArray, isPrimitive, Obj, Pattern, prototypes, type Value } from '../runtime/values.js';

export type HostFunction = (...args: never[]) => unknown;

/** Throws the Unknown that stands in the way, if the value is not plain constant data. */
function toHost(run: Run, value: Value, ancestors: Obj[] = []): unknown {
  run.spend(typeof value === 'string' ? 1 + (value.length >> 5) : 1);
  if (isPrimitive(value)) return value;
  if (value instanceof Unknown) throw value.derived();
  const open = openness(value);
  if (open) throw open.derived();
  if (value instanceof Pattern) return value.regexp;
  if (ancestors.includes(value)) throw run.unknown('circular data');
  const convert = (member: Value): unknown => toHost(run, member, [...ancestors, value]);
  if (isArray(value)) return value.items.map(convert);
  if (value.constructor !== Obj || (value.proto && value.proto !== prototypes.object))
    throw run.unknown('a value that is not plain data');
  return Object.fromEntries(ownKeys(value).map((key) => [key, convert(getProperty(run, value, key))]));
}

export function fromHost(run: Run, value: unknown): Value {
  run.spend(typeof value === 'string' ? 1 + (value.length >> 5) : 1);
  if (typeof value === 'string') checkSize(value.length, 'stringLength');
  if (typeof value === 'function') return run.unknown('a built-in function');
  if (typeof value !== 'object' || value === null) return value as Value;
  if (value instanceof RegExp) return new Pattern(value);
  if (Array.isArray(value)) {
    checkSize(value.length, 'arrayLength');
    const array = new Arr(value.map((item) => fromHost(run, item)));
    // A regular expression's match.
    for (const key of 'input' in value ? ['index', 'input', 'groups'] : [])
      array.props.set(key, fromHost(run, Reflect.get(value, key)));
    return array;
  }
  const object = new Obj();
  for (const [key, member] of Object.entries(value)) object.props.set(key, fromHost(run, member));
  return object;
}

const RUN_GUARDED = new vm.Script('operation()');
let guardContext: vm.Context | undefined;

/** A regular expression can backtrack for ever, and only the vm module's timeout can interrupt it. */
function withTimeLimit(operation: () => unknown): unknown {
  guardContext ??= vm.createContext();
  guardContext.operation = operation;
  try {
    return RUN_GUARDED.runInContext(guardContext, { timeout: LIMITS.regexMilliseconds });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new LimitExceeded(`a regular expression runs for more than ${LIMITS.regexMilliseconds} ms`);
  }
}

/** The timeout starts a thread, which short text and a pattern with at most one repetition do not need. */
function mayBacktrack(inputs: unknown[]): boolean {
  const pattern = inputs.find((input) => input instanceof RegExp);
  if (!pattern) return false;
  const isShort = inputs.every(
    (input) => input === pattern || (typeof input !== 'object' && String(input).length < 500),
  );
  return !isShort || /\)[*+{]|[*+?{|].*[*+?{|]/s.test(pattern.source);
}

const GUARDED_STEPS = 200;

/** Applies a host function without side effects to constants. With any other input the result is unknown. */
export function applyHost(run: Run, operation: HostFunction, inputs: Value[]): Value {
  let copies: unknown[];
  try {
    copies = inputs.map((input) => toHost(run, input));
  } catch (obstacle) {
    if (!(obstacle instanceof Unknown)) throw obstacle;
    mayThrow(run, obstacle);
    return obstacle;
  }
  const apply = (): unknown => operation(...(copies as never[]));
  const guarded = mayBacktrack(copies);
  if (guarded) run.spend(GUARDED_STEPS);
  return fromHost(run, onHost(run, guarded ? () => withTimeLimit(apply) : apply));
}

export function pure(operation: HostFunction): Behaviour {
  return (run, args) => applyHost(run, operation, args);
}

/** The named functions of a host namespace such as `Math`. */
export function pureFunctions(host: object, names: string): Record<string, Behaviour> {
  return Object.fromEntries(names.split(' ').map((name) => [name, pure(Reflect.get(host, name).bind(host))]));
}

/** The named methods of a host prototype. */
export function pureMethods(prototype: object, names: string): Record<string, Behaviour> {
  const method = (name: string): Behaviour => {
    const operation = (self: unknown, ...args: unknown[]): unknown => Reflect.get(prototype, name).apply(self, args);
    return (run, args, self) => applyHost(run, operation, [self, ...args]);
  };
  return Object.fromEntries(names.split(' ').map((name) => [name, method(name)]));
}

/** Code that is not interpreted, but is known to leave its arguments alone. */
export function harmless(reason: string): Unknown {
  return new Unknown(reason, undefined, { kind: 'harmless' });
}

export function notInterpreted(name: string): Behaviour {
  return (run, args, self) => callUnknown(run, run.unknown(`\`${name}\``), args, self);
}

/**
 * Gives a built-in its members and freezes it, since all readings share it.
 * What `host` has besides is unknown, rather than undefined.
 */
export function provide<T extends Obj>(target: T, members: Record<string, Behaviour | Value>, host: object = {}): T {
  for (const name of Object.getOwnPropertyNames(host)) {
    if (name === '__proto__') continue;
    const isMethod = name !== 'constructor' && typeof Object.getOwnPropertyDescriptor(host, name)?.value === 'function';
    target.defineHidden(name, isMethod ? frozen(new Native(notInterpreted(name))) : new Unknown(`\`${name}\``));
  }
  for (const [name, member] of Object.entries(members))
    target.defineHidden(name, typeof member === 'function' ? frozen(new Native(member)) : member);
  return frozen(target);
}

function frozen<T extends Obj>(object: T): T {
  object.frozen = true;
  return object;
}
