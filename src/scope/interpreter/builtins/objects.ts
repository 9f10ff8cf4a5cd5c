import { type Behaviour, isCallable, Native } from '../runtime/callables.js';
import { call } from '../runtime/calls.js';
import { listOf, pairOf } from '../runtime/iteration.js';
import { copyProperties, defineProperty, markOpen, refuse, setProperty, setPrototype } from '../runtime/mutation.js';
import { toKey, truthOf } from '../runtime/operators.js';
import {
  charactersOf,
  getProperty,
  hasProperty,
  isIndex,
  openness,
  ownKeys,
  prototypeOf,
} from '../runtime/properties.js';
import type { Run } from '../runtime/run.js';
import { Unknown } from '../runtime/unknown.js';
import {
  Accessor,
  Arr,
  isArray,
  isNullish,
  isPrimitive,
  Obj,
  objectOf,
  Proxied,
  prototypes,
  type Value,
} from '../runtime/values.js';
import { eachItem } from './array-callbacks.js';
import { notInterpreted, provide } from './host.js';

/** Lists something for each own key. */
function listing(pick: (run: Run, object: Obj, key: string) => Value, withHidden = false): Behaviour {
  const list = (run: Run, value: Value): Arr => {
    if (isNullish(value)) throw run.error(`cannot list the keys of ${value}`);
    if (value instanceof Unknown) {
      const items = value.options.flatMap((option) => (option instanceof Obj ? list(run, option).items : []));
      return new Arr(items, value.derived());
    }
    const object = typeof value === 'string' ? charactersOf(run, value) : value;
    if (!(object instanceof Obj)) return new Arr();
    const keys = ownKeys(object, withHidden);
    const open = openness(object);
    run.spend(keys.length);
    run.noteRead(object);
    return new Arr([...keys.map((key) => pick(run, object, key)), ...(open?.options ?? [])], open?.derived());
  };
  return (run, [value]) => list(run, value);
}

const define: Behaviour = (run, [object, name, descriptor]) => {
  const key = toKey(run, name);
  if (isPrimitive(object) || isPrimitive(descriptor)) throw run.error('a property is defined with a primitive');
  const [value, get, set, enumerable, writable] = ['value', 'get', 'set', 'enumerable', 'writable'].map((field) =>
    getProperty(run, descriptor, field),
  );
  if (!(object instanceof Obj)) return notInterpreted('defineProperty')(run, [object, value, get], undefined);
  if (object.frozen) return refuse(run) ?? object;
  const isNew = !(key instanceof Unknown) && !object.props.has(key);
  if (get !== undefined || set !== undefined) defineProperty(run, object, key, new Accessor(get, set));
  else if (isNew || hasProperty(descriptor, 'value', true)) defineProperty(run, object, key, value);
  if (key instanceof Unknown) return object;
  // Compiled modules begin with this key, and then set their exports.
  if (key !== '__esModule' && get === undefined && writable !== true) restrict(run, [object], undefined);
  const shown = truthOf(enumerable);
  if (shown instanceof Unknown) object.open ??= shown;
  else if (shown) object.hidden?.delete(key);
  else if (isArray(object) && isIndex(key)) markOpen(run, object, run.unknown('a hidden item'));
  else if (isNew || hasProperty(descriptor, 'enumerable', true) === true)
    object.defineHidden(key, object.props.get(key));
  return object;
};

const defineAll: Behaviour = (run, [object, descriptors]) => {
  if (!(descriptors instanceof Obj) || openness(descriptors))
    return notInterpreted('defineProperties')(run, [object, descriptors], undefined);
  for (const key of ownKeys(descriptors)) define(run, [object, key, getProperty(run, descriptors, key)], undefined);
  return object;
};

const describe: Behaviour = (run, [object, name]) => {
  const key = toKey(run, name);
  if (object instanceof Proxied) return describe(run, [object.target, key], undefined);
  const has = hasOwn(run, [object, key], undefined);
  if (has !== true || key instanceof Unknown) return has || undefined;
  if (!(object instanceof Obj && object.props.has(key))) return run.unknown('the descriptor of a built-in property');
  const slot = object.props.get(key);
  const fields =
    slot instanceof Accessor
      ? { get: slot.get, set: slot.set }
      : { value: getProperty(run, object, key), writable: !object.frozen };
  return objectOf({ ...fields, enumerable: !object.hidden?.has(key), configurable: !object.frozen });
};

const getPrototypeOf: Behaviour = (run, [object]) =>
  object instanceof Obj ? prototypeOf(object) : getProperty(run, object, '__proto__');

function checkPrototype(run: Run, proto: Value): void {
  if (isPrimitive(proto) && proto !== null) throw run.error('a prototype must be an object or null');
}

const restrict: Behaviour = (_, [object]) => {
  if (object instanceof Obj && !object.frozen) object.isRestricted = true;
  return object;
};

const setPrototypeOf: Behaviour = (run, [object, proto]) => {
  checkPrototype(run, proto);
  if (object instanceof Obj) setPrototype(run, object, proto);
  else refuse(run);
  return object;
};

const hasOwn: Behaviour = (run, [object, key]) => {
  if (isNullish(object)) throw run.error(`cannot look for a key in ${object}`);
  return hasProperty(object, toKey(run, key), false);
};

const assign: Behaviour = (run, [target, ...sources]) => {
  if (!(target instanceof Obj)) return notInterpreted('Object.assign')(run, [target, ...sources], undefined);
  for (const source of sources) copyProperties(run, target, source, setProperty as typeof defineProperty);
  return target;
};

const fromEntries: Behaviour = (run, [entries]) => {
  const object = new Obj();
  eachItem(run, listOf(run, entries), (entry) => {
    const [key, value] = pairOf(run, entry);
    defineProperty(run, object, toKey(run, key), value);
    return false;
  });
  return object;
};

const groupBy: Behaviour = (run, [items, callback]) => {
  const groups = new Obj(null);
  const list = listOf(run, items);
  eachItem(run, list, (item, index) => {
    const key = toKey(run, call(run, callback, [item, index]));
    const group = key instanceof Unknown ? undefined : groups.props.get(key);
    if (group instanceof Arr && !list.open) group.items.push(item);
    else defineProperty(run, groups, key, new Arr([item], groups.open));
    return false;
  });
  return groups;
};

const statics: Record<string, Behaviour | Value> = {
  prototype: prototypes.object,
  keys: listing((_, __, key) => key),
  values: listing(getProperty),
  entries: listing((run, object, key) => new Arr([key, getProperty(run, object, key)])),
  getOwnPropertyNames: listing((_, __, key) => key, true),
  getOwnPropertySymbols: (_, [object]) =>
    new Arr(object instanceof Obj ? [...object.props.keys()].filter((key) => typeof key === 'symbol') : []),
  getOwnPropertyDescriptor: describe,
  getOwnPropertyDescriptors(run, [object]) {
    const pairs = listing((_, from, key) => new Arr([key, describe(run, [from, key], undefined)]), true);
    return fromEntries(run, [pairs(run, [object], undefined)], undefined);
  },
  defineProperty: define,
  defineProperties: defineAll,
  getPrototypeOf,
  setPrototypeOf,
  hasOwn,
  assign,
  fromEntries,
  groupBy,
  create(run, [proto, descriptors]) {
    checkPrototype(run, proto);
    const object = new Obj(proto instanceof Obj ? proto : null);
    if (proto instanceof Unknown) object.open = proto.derived();
    return descriptors === undefined ? object : defineAll(run, [object, descriptors], undefined);
  },
  freeze(run, [object]) {
    if (object instanceof Obj && !object.frozen && !run.changing(object)) object.frozen = true;
    return object;
  },
  isFrozen(run, [object]) {
    if (!(object instanceof Obj)) return object instanceof Unknown ? object.derived() : true;
    return object.frozen || (object.open ?? (object.isRestricted && run.unknown('whether an object is frozen')));
  },
  seal: restrict,
  preventExtensions: restrict,
  is: (_, [a, b]) => [a, b].find((side) => side instanceof Unknown)?.derived() ?? Object.is(a, b),
};

export const objectConstructor = provide(
  new Native((run, [value]) =>
    isNullish(value) ? new Obj() : isPrimitive(value) ? run.unknown('a boxed value') : value,
  ),
  statics,
  Object,
);

/** Whether nothing in its chain of prototypes gives it a type of its own. */
function isOrdinary(object: Obj | null): boolean {
  if (!object) return true;
  const hasTag = object === prototypes.map || object === prototypes.set || object.props.has(Symbol.toStringTag);
  return object.constructor === Obj && !hasTag && isOrdinary(object.proto);
}

const methods: Record<string, Behaviour> = {
  hasOwnProperty: (run: Run, [key]: Value[], self: Value) => hasOwn(run, [self, key], undefined),
  propertyIsEnumerable(run: Run, [key]: Value[], self: Value) {
    const descriptor = describe(run, [self, key], undefined);
    return descriptor === undefined ? false : getProperty(run, descriptor, 'enumerable');
  },
  valueOf: (_: Run, __: Value[], self: Value) => self,
  toString(run: Run, _: Value[], self: Value) {
    if (self instanceof Unknown) return self.derived();
    if (isArray(self)) return '[object Array]';
    if (!(self instanceof Obj)) return Object.prototype.toString.call(self);
    if (isCallable(self)) return '[object Function]';
    return self.open?.derived() ?? (isOrdinary(self) ? '[object Object]' : run.unknown("an object's type"));
  },
};

provide(prototypes.object, { ...methods, constructor: objectConstructor }, Object.prototype);

const reflecting: Record<string, Behaviour> = {
  get: (run, [object, key, ...receiver]) => getProperty(run, object, toKey(run, key), ...receiver.slice(0, 1)),
  set(run, [object, key, value]) {
    setProperty(run, object, toKey(run, key), value);
    return true;
  },
  has: (run, [object, key]) => hasProperty(object, toKey(run, key), true),
  ownKeys: listing((_, __, key) => key, true),
  getOwnPropertyDescriptor: describe,
  getPrototypeOf,
};

export const reflection = Object.fromEntries(
  Object.entries(reflecting).map(([name, method]): [string, Behaviour] => [
    name,
    (run, args, self) => {
      if (isPrimitive(args[0])) throw run.error(`\`Reflect.${name}\` needs an object`);
      return method(run, args, self);
    },
  ]),
);
