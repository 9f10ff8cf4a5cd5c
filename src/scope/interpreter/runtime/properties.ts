// Reads of objects.

import { ClassValue, Closure, isConstructor } from './callables.js';
import { call } from './calls.js';
import { mayThrow, speculateEach } from './doubt.js';
import { checkSize } from './limits.js';
import type { DryRun } from './run.js';
import { join, oneOf, Unknown } from './unknown.js';
import {
  Accessor,
  Arr,
  isArray,
  isNullish,
  type Key,
  type List,
  Obj,
  Pattern,
  Proxied,
  prototypes,
  Table,
  type Value,
} from './values.js';

export const isIndex = (key: Key): key is string =>
  typeof key === 'string' && /^(0|[1-9]\d{0,9})$/.test(key) && Number(key) < 2 ** 32 - 1;

export function anyItem(run: DryRun, { items }: List, cause: Unknown): Unknown {
  run.spend(items.length);
  return cause.derived(items);
}

/** Any value that the object holds, for a read whose key or position is unknown. */
export function anyMember(run: DryRun, object: Obj, cause: Unknown): Unknown {
  return anyItem(run, { items: contents(run, object) }, cause);
}

/** The items, entries and own enumerable values of an object. */
export function contents(run: DryRun, object: Obj): Value[] {
  if (object instanceof Arr) return object.items;
  if (object instanceof Table) return [...object.entries].flat();
  return ownKeys(object).map((key) => getProperty(run, object, key));
}

/** A string as a list. `split` says what counts as a character. */
export function charactersOf(run: DryRun, text: string, split = (whole: string): string[] => whole.split('')): Arr {
  const refusal = run.unlessTooLarge(() => checkSize(text.length, 'arrayLength'));
  if (refusal) return new Arr([], refusal);
  run.spend(text.length);
  return new Arr(split(text));
}

/** Own keys that are not enumerable, and not stored. */
function intrinsicKeys(object: Obj): string[] {
  if (object instanceof Pattern) return ['lastIndex'];
  if (object instanceof Closure && !isConstructor(object)) return ['length', 'name'];
  return object instanceof Closure || object instanceof ClassValue ? ['length', 'name', 'prototype'] : [];
}

/** In JavaScript's order. They are all its keys only if the object is not open. */
export function ownKeys(object: Obj, withHidden = false): string[] {
  if (object instanceof Proxied) return ownKeys(object.target, withHidden);
  const keys = [...object.props.keys()].filter(
    (key): key is string =>
      typeof key === 'string' && (!object.hidden?.has(key) || (withHidden && !key.startsWith('#'))),
  );
  if (isArray(object)) return [...Object.keys(object.items), ...(withHidden ? ['length'] : []), ...keys];
  if (withHidden) keys.unshift(...intrinsicKeys(object).filter((key) => !keys.includes(key)));
  const indices = keys.filter(isIndex).sort((a, b) => Number(a) - Number(b));
  return indices.length > 0 ? [...indices, ...keys.filter((key) => !isIndex(key))] : keys;
}

export function openness(object: Obj): Unknown | undefined {
  return object instanceof Proxied ? openness(object.target) : (object.open ?? object.unsure);
}

export function hasProperty(object: Value, key: Key | Unknown, inherited: boolean): boolean | Unknown {
  if (object instanceof Unknown) return object.derived();
  if (key instanceof Unknown) return key.derived();
  if (object instanceof Proxied) return hasProperty(object.target, key, inherited);
  if (!(object instanceof Obj)) return typeof object === 'string' && Object.hasOwn(Object(object), key);
  const own = object.props.get(key);
  if (object.open && (own === undefined || own instanceof Unknown)) return object.open.derived();
  if (object.unsure && own instanceof Unknown) return object.unsure;
  if (
    object.props.has(key) ||
    intrinsicKeys(object).includes(key as string) ||
    (isArray(object) && Object.hasOwn(object.items, key))
  )
    return true;
  return inherited && hasProperty(object.proto, key, true);
}

export function prototypeOf(object: Obj): Obj | null {
  return object instanceof Proxied ? prototypeOf(object.target) : object.proto;
}

const ABSENT = Symbol('absent');

/** Properties that follow from what the object is. */
function intrinsic(run: DryRun, object: Obj, key: Key): Value {
  if (isArray(object)) {
    if (key === 'length') return object.open?.derived() ?? object.items.length;
    if (isIndex(key)) return object.open ? anyMember(run, object, object.open) : object.items[Number(key)];
  } else if (object instanceof Table) {
    if (key === 'size') return object.open?.derived() ?? object.entries.size;
  } else if (object instanceof Pattern) {
    if (key === 'lastIndex') return object.open ?? object.regexp.lastIndex;
    if (key === 'source' || key === 'flags' || key === 'global') return object.regexp[key];
  } else if (object instanceof Closure || object instanceof ClassValue) {
    if (key === 'name') return object.name;
    if (key === 'length') return run.unknown("a function's length");
    if (key === 'prototype') {
      if (object instanceof Closure && !isConstructor(object)) return undefined;
      const prototype = new Obj();
      prototype.defineHidden('constructor', object);
      object.defineHidden(key, prototype);
      return prototype;
    }
  }
  return ABSENT;
}

function getFromObject(run: DryRun, object: Obj, key: Key, receiver: Value): Value {
  let open: Unknown | undefined;
  for (let holder: Obj | null = object; holder; holder = holder.proto) {
    run.noteRead(holder);
    if (holder instanceof Proxied) {
      const trap = getProperty(run, holder.handler, 'get');
      if (trap === undefined) return getFromObject(run, holder.target, key, receiver);
      return call(run, trap, [holder.target, key, receiver], holder.handler);
    }
    if (holder.props.has(key)) {
      const found = holder.props.get(key);
      if (!(found instanceof Accessor)) return found;
      return found.get === undefined ? undefined : call(run, found.get, [], receiver);
    }
    if (key === '__proto__' && holder === prototypes.object) return open ?? prototypeOf(object);
    const value = intrinsic(run, holder, key);
    if (value !== ABSENT) return value;
    open ??= holder.open;
    if (holder !== object) run.spend();
  }
  if (open?.reason === 'process.env' && typeof key === 'string') return run.unknown(`process.env.${key}`);
  return open;
}

export function getProperty(run: DryRun, object: Value, key: Key | Unknown, receiver = object): Value {
  if (isNullish(object)) {
    const name = key instanceof Unknown ? 'a property' : `'${String(key)}'`;
    throw run.error(`cannot read ${name} of ${object}`);
  }
  if (object instanceof Unknown) {
    if (!object.exhaustive || object.options.some(isNullish)) mayThrow(run, object);
    if (object.options.length === 0) return object;
    run.spend(object.options.length);
    const reads = object.options.map((option) => () => (isNullish(option) ? undefined : getProperty(run, option, key)));
    const values = speculateEach(run, object, reads);
    return object.exhaustive ? oneOf(object, values) : object.derived(values);
  }
  if (key instanceof Unknown) {
    if (!key.exhaustive) return object instanceof Obj ? anyMember(run, object, key) : key.derived();
    const names = key.options.map((option) => (option instanceof Obj ? key.derived() : String(option)));
    const values = names.map((name) => getProperty(run, object, name));
    return join(key, values);
  }
  if (object instanceof Obj) return getFromObject(run, object, key, receiver);
  if (key === '__proto__' || typeof object === 'symbol') return run.unknown('a property of a primitive value');
  if (typeof object === 'string') {
    if (key === 'length') return object.length;
    return isIndex(key) ? object[Number(key)] : getFromObject(run, prototypes.string, key, receiver);
  }
  const isNumbersOwn = typeof object !== 'number' && /^to(Fixed|Precision|Exponential)$/.test(String(key));
  return isNumbersOwn ? undefined : getFromObject(run, prototypes.number, key, receiver);
}
