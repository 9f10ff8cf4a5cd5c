import { type Behaviour, isCallable, Native } from '../runtime/callables.js';
import { call } from '../runtime/calls.js';
import { listOf, pairOf } from '../runtime/iteration.js';
import { copyProperties, defineProperty, refuse, setProperty, setPrototype } from '../runtime/mutation.js';
import { toKey } from '../runtime/operators.js';
import { charactersOf, getProperty, hasProperty, openness, ownKeys, prototypeOf } from '../runtime/properties.js';
import type { DryRun } from '../runtime/run.js';
import { Unknown } from '../runtime/unknown.js';
import { Arr, isArray, isNullish, isPrimitive, Obj, prototypes, type Value } from '../runtime/values.js';
import { eachItem } from './array-callbacks.js';
import { define, defineAll, descriptorOf, hasOwn, restrict } from './descriptors.js';
import { notInterpreted, provide } from './host.js';

/** Lists something for each own key. */
function listing(pick: (run: DryRun, object: Obj, key: string) => Value, withHidden = false): Behaviour {
  const list = (run: DryRun, value: Value): Arr => {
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

const allKeys = listing((_, __, key) => key, true);

const getPrototypeOf: Behaviour = (run, [object]) =>
  object instanceof Obj ? prototypeOf(object) : getProperty(run, object, '__proto__');

function checkPrototype(run: DryRun, proto: Value): void {
  if (isPrimitive(proto) && proto !== null) throw run.error('a prototype must be an object or null');
}

const setPrototypeOf: Behaviour = (run, [object, proto]) => {
  checkPrototype(run, proto);
  if (object instanceof Obj) setPrototype(run, object, proto);
  else refuse(run);
  return object;
};

const assign: Behaviour = (run, [target, ...sources]) => {
  if (!(target instanceof Obj)) return notInterpreted('Object.assign')(run, [target, ...sources]);
  for (const source of sources) copyProperties(run, target, source, setProperty as typeof defineProperty);
  return target;
};

const fromEntries: Behaviour = (run, [entries]) => {
  const object = new Obj();
  eachItem(run, listOf(run, entries), (entry) => {
    const [key, value] = pairOf(run, entry);
    defineProperty(run, object, toKey(run, key), value);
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
  });
  return groups;
};

const statics: Record<string, Behaviour | Value> = {
  prototype: prototypes.object,
  keys: listing((_, __, key) => key),
  values: listing(getProperty),
  entries: listing((run, object, key) => new Arr([key, getProperty(run, object, key)])),
  getOwnPropertyNames: allKeys,
  getOwnPropertySymbols: (_, [object]) =>
    new Arr(object instanceof Obj ? [...object.props.keys()].filter((key) => typeof key === 'symbol') : []),
  getOwnPropertyDescriptor: descriptorOf,
  getOwnPropertyDescriptors(run, [object]) {
    const pairs = listing((_, from, key) => new Arr([key, descriptorOf(run, [from, key])]), true);
    return fromEntries(run, [pairs(run, [object])]);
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
    return descriptors === undefined ? object : defineAll(run, [object, descriptors]);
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

/** The type that its chain of prototypes gives it, if that is known. */
function tagOf(object: Obj | null): string | undefined {
  if (!object) return 'Object';
  if (object.props.has(Symbol.toStringTag)) return undefined;
  if (object === prototypes.map) return 'Map';
  if (object === prototypes.set) return 'Set';
  const isCollection = object.proto === prototypes.map || object.proto === prototypes.set;
  return object.constructor === Obj || isCollection ? tagOf(object.proto) : undefined;
}

const methods: Record<string, Behaviour> = {
  hasOwnProperty: (run: DryRun, [key]: Value[], self: Value) => hasOwn(run, [self, key]),
  propertyIsEnumerable(run: DryRun, [key]: Value[], self: Value) {
    const descriptor = descriptorOf(run, [self, key]);
    return descriptor === undefined ? false : getProperty(run, descriptor, 'enumerable');
  },
  valueOf: (_: DryRun, __: Value[], self: Value) => self,
  toString(run: DryRun, _: Value[], self: Value) {
    if (self instanceof Unknown) return self.derived();
    if (isArray(self)) return '[object Array]';
    if (!(self instanceof Obj)) return Object.prototype.toString.call(self);
    if (isCallable(self)) return '[object Function]';
    const tag = tagOf(self);
    return self.open?.derived() ?? (tag ? `[object ${tag}]` : run.unknown("an object's type"));
  },
};

provide(prototypes.object, { ...methods, constructor: objectConstructor }, Object.prototype);

const reflecting: Record<string, Behaviour> = {
  get: (run, [object, key, ...receiver]) => getProperty(run, object, toKey(run, key), ...receiver.slice(0, 1)),
  set: (run, [object, key, value]) => setProperty(run, object, toKey(run, key), value) ?? true,
  has: (run, [object, key]) => hasProperty(object, toKey(run, key), true),
  ownKeys: allKeys,
  getOwnPropertyDescriptor: descriptorOf,
  getPrototypeOf,
};

export const reflection = Object.fromEntries(
  Object.entries(reflecting).map(([name, method]): [string, Behaviour] => [
    name,
    (run, args) => {
      if (isPrimitive(args[0])) throw run.error(`\`Reflect.${name}\` needs an object`);
      return method(run, args);
    },
  ]),
);
