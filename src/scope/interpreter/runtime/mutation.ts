// Changes to objects, which under a doubt leave them less known.
import { call } from './calls.js';
import { speculate, speculateEach } from './doubt.js';
import { handOver } from './escape.js';
import { checkSize } from './limits.js';
import type { Era } from './present.js';
import { getProperty, isIndex, openness, ownKeys } from './properties.js';
import type { Run } from './run.js';
import { join, oneOf, Unknown } from './unknown.js';
import {
  Accessor,
  Arr,
  isArray,
  isNullish,
  isPrimitive,
  type Key,
  Obj,
  Pattern,
  Proxied,
  Table,
  type Value,
} from './values.js';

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
