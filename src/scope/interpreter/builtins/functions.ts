import { withArguments } from '../language/chains.js';
import { type Behaviour, Native } from '../runtime/callables.js';
import { call, construct } from '../runtime/calls.js';
import { allocate } from '../runtime/current.js';
import { mayThrow } from '../runtime/doubt.js';
import { boundValues } from '../runtime/escape.js';
import { listOf } from '../runtime/iteration.js';
import { ownKeys } from '../runtime/properties.js';
import type { DryRun } from '../runtime/run.js';
import { Unknown } from '../runtime/unknown.js';
import { Arr, isArray, isNullish, Obj, Proxied, prototypes, type Value } from '../runtime/values.js';
import { notInterpreted, provide } from './host.js';
import { reflection } from './objects.js';

function apply(run: DryRun, callee: Value, self: Value, given: Value): Value {
  const isList = isArray(given) || given instanceof Unknown;
  const list = isList ? listOf(run, given) : new Arr();
  if (!isList && !isNullish(given)) list.open = run.unknown('arguments that are not an array');
  if (list.open) mayThrow(run, list.open);
  return withArguments(run, list, (args) => call(run, callee, [...args], self));
}

const methods: Record<string, Behaviour> = {
  call: (run, [self, ...args], callee) => call(run, callee, args, self),
  apply: (run, [self, args], callee) => apply(run, callee, self, args),
  bind(_, [self, ...first], callee) {
    const bound = new Native(
      (run, args) => call(run, callee, [...first, ...args], self),
      (run, args) => construct(run, callee, [...first, ...args]),
    );
    allocate('item', 2 * first.length + 32);
    boundValues.set(bound, [callee, self, ...first]);
    return bound;
  },
  toString: (run: DryRun) => run.unknown("a function's compiled text"),
};

provide(prototypes.function, methods, Function.prototype);

export const reflect = provide(
  new Obj(),
  { ...reflection, apply: (run, [callee, self, args]) => apply(run, callee, self, args) },
  Reflect,
);

export const proxyConstructor = provide(
  new Native((run, [target, handler]) => {
    const isSimple = handler instanceof Obj && ownKeys(handler).every((trap) => trap === 'get' || trap === 'apply');
    if (target instanceof Obj && isSimple && !handler.open) return new Proxied(target, handler);
    return notInterpreted('Proxy')(run, [target, handler]);
  }),
  {},
  Proxy,
);
