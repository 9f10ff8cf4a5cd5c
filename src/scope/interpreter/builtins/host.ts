// The only bridge to the host's built-ins, which see nothing but copies of constants.
import { type Behaviour, Native } from '../runtime/callables.js';
import { callUnknown, skipBuiltIn } from '../runtime/escape.js';
import { iteratorOver, listOf } from '../runtime/iteration.js';
import { onHost } from '../runtime/operators.js';
import type { DryRun } from '../runtime/run.js';
import { Unknown } from '../runtime/unknown.js';
import type { Obj, Value } from '../runtime/values.js';
import { fromHost, toHost } from './host-values.js';
import { guardRegex } from './regex-guard.js';

type HostFunction = (...args: never[]) => unknown;

/** Applies a host function without side effects to constants. With any other input the result is unknown. */
export function applyHost(run: DryRun, operation: HostFunction, inputs: Value[]): Value {
  let copies: unknown[];
  try {
    copies = toHost(run, inputs);
  } catch (obstacle) {
    if (!(obstacle instanceof Unknown)) throw obstacle;
    skipBuiltIn(run, inputs, obstacle);
    return obstacle;
  }
  const apply = (): unknown => guardRegex(run, copies, () => operation(...(copies as never[])));
  return run.unlessTooLarge(() => fromHost(run, onHost(run, apply)));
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

/** Methods that are interpreted only when `this` is of the class that they are meant for. */
export function methodsOf<T extends Obj>(
  type: new (...args: never[]) => T,
  methods: Record<string, (run: DryRun, self: T, args: Value[]) => Value>,
): Record<string, Behaviour> {
  const entries = Object.entries(methods).map(([name, method]): [string, Behaviour] => [
    name,
    (run, args, self) => (self instanceof type ? method(run, self, args) : notInterpreted(name)(run, [self, ...args])),
  ]);
  return Object.fromEntries(entries);
}

const iterate = frozen(
  new Native((run, _, self) => {
    const { items, open } = listOf(run, self);
    return iteratorOver([...items], open, self);
  }),
);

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
  if (Symbol.iterator in host) target.defineHidden(Symbol.iterator, iterate);
  return frozen(target);
}

export function frozen<T extends Obj>(object: T): T {
  object.frozen = true;
  return object;
}
