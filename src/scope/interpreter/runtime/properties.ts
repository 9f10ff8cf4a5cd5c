import { call } from './calls.js';
import { mayThrow, speculate, speculateEach } from './doubt.js';
import { handOver } from './escape.js';
import { checkSize } from './limits.js';
import type { Run } from './run.js';
import {
  Accessor,
  Arr,
  ClassValue,
  Closure,
  type Era,
  isArray,
  isNullish,
  isPrimitive,
  join,
  type Key,
  Obj,
  oneOf,
  Pattern,
  Proxied,
  prototypes,
  Table,
  Unknown,
  type Value,
} from './values.js';

const isIndex = (key: Key): key is string => typeof key === 'string' && /^(0|[1-9]\d{0,8})$/.test(key);

/** Any value that the object holds, for a read whose key or position is unknown. */
export function anyMember(run: Run, object: Obj, cause: Unknown): Unknown {
  const held = contents(run, object);
  run.spend(held.length);
  return cause.derived(held);
}

/** The items, entries and own enumerable values of an object. */
export function contents(run: Run, object: Obj): Value[] {
  if (object instanceof Arr) return object.items;
  if (object instanceof Table) return [...object.entries].flat();
  return ownKeys(object).map((key) => getProperty(run, object, key));
}

/** In JavaScript's order. They are all its keys only if the object is not open. */
export function ownKeys(object: Obj, withHidden = false): string[] {
  if (object instanceof Proxied) return ownKeys(object.target, withHidden);
  const keys = [...object.props.keys()].filter(
    (key): key is string => typeof key === 'string' && (withHidden || !object.hidden?.has(key)),
  );
  if (isArray(object)) return [...Object.keys(object.items), ...keys];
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
  if (!(object instanceof Obj)) return false;
  const own = object.props.get(key);
  if (object.open && (own === undefined || own instanceof Unknown)) return object.open.derived();
  if (object.unsure && own instanceof Unknown) return object.unsure;
  if (object.props.has(key) || (isArray(object) && Object.hasOwn(object.items, key))) return true;
  return inherited && hasProperty(object.proto, key, true);
}

const ABSENT = Symbol('absent');

/** Properties that follow from what the object is. */
function intrinsic(run: Run, object: Obj, key: Key): Value {
  if (isArray(object)) {
    if (key === 'length') return object.open?.derived() ?? object.items.length;
    if (isIndex(key)) return object.open ? anyMember(run, object, object.open) : object.items[Number(key)];
  } else if (object instanceof Table) {
    if (key === 'size') return object.open?.derived() ?? object.entries.size;
  } else if (object instanceof Pattern) {
    if (key === 'source' || key === 'flags' || key === 'global' || key === 'lastIndex') return object.regexp[key];
  } else if (object instanceof Closure || object instanceof ClassValue) {
    if (key === 'name') return object.name;
    if (key === 'length') return run.unknown("a function's length");
    if (key === 'prototype') {
      const prototype = new Obj();
      prototype.defineHidden('constructor', object);
      object.defineHidden(key, prototype);
      return prototype;
    }
  }
  return key === '__proto__' ? object.proto : ABSENT;
}

function getFromObject(run: Run, object: Obj, key: Key, receiver: Value): Value {
  let open: Unknown | undefined;
  for (let holder: Obj | null = object; holder; holder = holder.proto) {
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
    const value = intrinsic(run, holder, key);
    if (value !== ABSENT) return value;
    open ??= holder.open;
  }
  if (open?.reason === 'process.env' && typeof key === 'string') return run.unknown(`process.env.${key}`);
  return open;
}

export function getProperty(run: Run, object: Value, key: Key | Unknown, receiver = object): Value {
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
    return join(
      key,
      names.map((name) => getProperty(run, object, name)),
    );
  }
  if (object instanceof Obj) return getFromObject(run, object, key, receiver);
  if (typeof object === 'string') {
    if (key === 'length') return object.length;
    return isIndex(key) ? object[Number(key)] : getFromObject(run, prototypes.string, key, receiver);
  }
  return getFromObject(run, prototypes.number, key, receiver);
}

/** From now on the object's keys, items or entries are not fully known. */
export function markOpen(run: Run, object: Obj, cause: Unknown): void {
  if (object.open) return;
  object.open = cause.derived();
  run.noteLoss(object.born);
}

/** The value of a variable or property after an assignment that may not have happened. */
export function weaken(run: Run, cause: Unknown, born: Era, old: Value, value: Value): Value {
  const result = join(cause, [old, value]);
  if (!(result instanceof Unknown)) return result;
  run.spend(result.options.length);
  // Each pass of a loop makes new objects, so one more object among the options tells nothing new.
  const widened = (before: Unknown): boolean =>
    before.exhaustive && (!result.exhaustive || result.options.slice(before.options.length).some(isPrimitive));
  if (!(old instanceof Unknown) || widened(old)) run.noteLoss(born);
  return result;
}

/** Any own property may now hold anything, `written` included. */
export function forget(run: Run, object: Obj, cause: Unknown, written: Value[] = []): void {
  if (object.frozen && !(object instanceof Table)) return;
  run.changing(object.born);
  run.spend(object.props.size);
  markOpen(run, object, cause);
  for (const [key, old] of object.props)
    if (!(old instanceof Accessor || object.hidden?.has(key))) object.props.set(key, cause.derived([old, ...written]));
  if (object instanceof Arr) object.items.push(...written);
  else if (written.length > 0) object.open = object.open?.derived([...object.open.options, ...written]);
}

function setItem(run: Run, array: Arr, key: string, value: Value): void {
  const doubt = run.changing(array.born) ?? array.open;
  if (doubt || (key === 'length' && typeof value !== 'number')) {
    markOpen(run, array, doubt ?? (value instanceof Unknown ? value : run.unknown("an array's length")));
    array.items.push(value);
    return;
  }
  const size = Number(key === 'length' ? value : key);
  if (!Number.isInteger(size) || size < 0) throw run.error('invalid array length');
  checkSize(size, 'arrayLength');
  if (key === 'length') array.items.length = size;
  else array.items[size] = value;
}

/** Creates or replaces an own property, without calling a setter. */
export function defineProperty(run: Run, object: Obj, key: Key | Unknown, value: Value | Accessor): void {
  if (object.frozen) return;
  if (object instanceof Proxied) defineProperty(run, object.target, key, value);
  else if (key instanceof Unknown) forget(run, object, key, value instanceof Accessor ? [] : [value]);
  else if (isArray(object) && (key === 'length' || isIndex(key)) && !(value instanceof Accessor))
    setItem(run, object, key, value);
  else {
    const doubt = run.changing(object.born);
    if (!doubt) {
      object.props.set(key, value);
      return;
    }
    const isNew = !object.props.has(key);
    const known = (slot: Value | Accessor): Value => (slot instanceof Accessor ? doubt : slot);
    const old = isNew ? getProperty(run, object, key) : known(object.props.get(key));
    const next = weaken(run, doubt, object.born, old, known(value));
    if (isNew) object.unsure ??= doubt;
    object.props.set(key, isNew ? oneOf(doubt, [next]) : next);
  }
}

export function setProperty(run: Run, object: Value, key: Key | Unknown, value: Value): void {
  if (isNullish(object)) throw run.error(`cannot set a property of ${object}`);
  if (object instanceof Unknown) {
    const writes = object.options.map((option) => () => void setProperty(run, option, key, value));
    speculateEach(run, object, writes);
    if (!object.exhaustive) handOver(run, [value], object);
  }
  if (!(object instanceof Obj)) return;
  if (object instanceof Pattern && key === 'lastIndex') {
    object.regexp.lastIndex = typeof value === 'number' ? value : 0;
    return;
  }
  for (let holder: Obj | null = object; holder && !(key instanceof Unknown); holder = holder.proto) {
    const found = holder.props.get(key);
    if (!(found instanceof Accessor)) continue;
    if (found.set !== undefined) call(run, found.set, [value], object);
    return;
  }
  defineProperty(run, object, key, value);
}

export function deleteProperty(run: Run, object: Value, key: Key | Unknown): void {
  if (object instanceof Unknown) {
    for (const option of object.options) if (option instanceof Obj) forget(run, option, object);
  } else if (object instanceof Proxied) deleteProperty(run, object.target, key);
  else if (object instanceof Obj && !object.frozen) {
    const doubt = run.changing(object.born);
    if (key instanceof Unknown) forget(run, object, key);
    else if (doubt) {
      defineProperty(run, object, key, undefined);
      markOpen(run, object, doubt);
    } else if (isArray(object) && isIndex(key)) delete object.items[Number(key)];
    else object.props.delete(key);
  }
}

/** Object spread and `Object.assign`. */
export function copyProperties(run: Run, target: Obj, source: Value, write = defineProperty): void {
  if (source instanceof Unknown) {
    const objects = source.options.filter((option) => option instanceof Obj || typeof option === 'string');
    if (!source.exhaustive) forget(run, target, source);
    speculateEach(
      run,
      source,
      objects.map((option) => () => void copyProperties(run, target, option, write)),
    );
    return;
  }
  const from = typeof source === 'string' ? new Arr(source.split('')) : source;
  if (!(from instanceof Obj)) return;
  const open = from.unsure ? from.open : openness(from);
  if (open) forget(run, target, open, open.options.slice());
  const keys = ownKeys(from);
  run.spend(keys.length);
  for (const key of keys) {
    const value = getProperty(run, from, key);
    const copy = (): void => write(run, target, key, value);
    if (from.unsure && value instanceof Unknown) speculate(run, from.unsure, copy);
    else copy();
  }
}
