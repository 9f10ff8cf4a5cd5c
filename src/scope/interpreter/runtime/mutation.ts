// Changes to objects, which under a doubt leave them less known.
import { call } from './calls.js';
import { allocate, type Moment } from './current.js';
import { mayThrow, speculate, speculateEach } from './doubt.js';
import { handOver } from './escape.js';
import { checkSize } from './limits.js';
import { charactersOf, getProperty, isIndex, openness, ownKeys } from './properties.js';
import type { DryRun } from './run.js';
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
  prototypes,
  Table,
  type Value,
} from './values.js';

/** From now on the object's keys, items or entries are not fully known. */
export function markOpen(run: DryRun, object: Obj, cause: Unknown): void {
  if (object.open) return;
  object.open = cause.derived();
  run.noteLoss(object.createdAt);
}

/** The value of a variable or property after an assignment that may not have happened. */
export function weaken(run: DryRun, cause: Unknown, createdAt: Moment, old: Value, value: Value): Value {
  const result = join(cause, [old, value]);
  if (!(result instanceof Unknown)) return result;
  run.spend(result.options.length);
  // Each pass of a loop makes new objects, so one more object among the options tells nothing new.
  const widened = (before: Unknown): boolean =>
    before.exhaustive && (!result.exhaustive || result.options.slice(before.options.length).some(isPrimitive));
  if (!(old instanceof Unknown) || widened(old)) run.noteLoss(createdAt);
  return result;
}

/** Any own property may now hold anything, `written` included. */
export function forget(run: DryRun, object: Obj, cause: Unknown, written: Value[] = []): void {
  if (object.frozen && !(object instanceof Table)) return;
  run.changing(object);
  run.spend(object.props.size);
  markOpen(run, object, cause);
  for (const [key, old] of object.props)
    if (!(old instanceof Accessor || object.hidden?.has(key))) object.put(key, cause.derived([old, ...written]));
  allocate('item', written.length);
  if (object instanceof Arr) object.items.push(...written);
  else if (written.length > 0) object.open = object.open?.derived([...object.open.options, ...written]);
}

function setItem(run: DryRun, array: Arr, key: string, value: Value): void {
  const doubt = run.changing(array) ?? array.open;
  if (doubt || (key === 'length' && typeof value !== 'number')) {
    markOpen(run, array, doubt ?? (value instanceof Unknown ? value : run.unknown("an array's length")));
    array.items.push(value);
    if (key === 'length') refuse(run);
    return;
  }
  const size = Number(key === 'length' ? value : key);
  if (!Number.isInteger(size) || size < 0) throw run.error('invalid array length');
  checkSize(size, 'arrayLength');
  allocate('item', 2 * Math.max(0, size + 1 - array.items.length));
  if (key === 'length') array.items.length = size;
  else array.items[size] = value;
}

/** Strict code throws here, and other code carries on. */
export function refuse(run: DryRun): undefined {
  mayThrow(run, run.unknown('a change that an object refuses'));
}

export function setPrototype(run: DryRun, object: Obj, proto: Value): undefined {
  if (object.frozen) return refuse(run);
  const doubt = run.changing(object) ?? (proto instanceof Unknown ? proto : undefined);
  for (let above = proto instanceof Obj ? proto : null; above; above = above.proto) {
    run.spend();
    if (above === object) throw run.error('cyclic prototype');
  }
  // An array is known by its prototype.
  if (doubt || object instanceof Arr) forget(run, object, doubt ?? run.unknown("an array's prototype"));
  else if (proto instanceof Obj || proto === null) object.proto = proto;
}

/** As `weaken`, for a property. One that is new may now be absent. */
function weakenProperty(run: DryRun, doubt: Unknown, object: Obj, key: Key, value: Value | Accessor): Value {
  const known = (slot: Value | Accessor): Value => (slot instanceof Accessor ? doubt : slot);
  if (object.props.has(key)) return weaken(run, doubt, object.createdAt, known(object.props.get(key)), known(value));
  const next = weaken(run, doubt, object.createdAt, getProperty(run, object, key), known(value));
  object.unsure ??= doubt;
  return oneOf(doubt, [next]);
}

/** Creates or replaces an own property, without calling a setter. */
export function defineProperty(run: DryRun, object: Obj, key: Key | Unknown, value: Value | Accessor): void {
  if (object.frozen) refuse(run);
  else if (object instanceof Proxied) defineProperty(run, object.target, key, value);
  else if (key instanceof Unknown) forget(run, object, key, value instanceof Accessor ? [] : [value]);
  else if (isArray(object) && (key === 'length' || isIndex(key)) && !(value instanceof Accessor))
    setItem(run, object, key, value);
  else {
    const doubt = run.changing(object);
    object.put(key, doubt ? weakenProperty(run, doubt, object, key, value) : value);
  }
}

export function setProperty(run: DryRun, object: Value, key: Key | Unknown, value: Value): undefined {
  if (isNullish(object)) throw run.error(`cannot set a property of ${object}`);
  if (object instanceof Unknown) {
    run.loader.data.purity?.noteChange(object);
    const writes = object.options.map((option) => () => setProperty(run, option, key, value));
    speculateEach(run, object, writes);
    if (!object.exhaustive) handOver(run, [value], object);
  }
  if (!(object instanceof Obj)) return refuse(run);
  if (object instanceof Pattern && key === 'lastIndex') {
    const doubt = run.changing(object);
    if (typeof value === 'number' && !doubt && !object.frozen) object.regexp.lastIndex = value;
    else markOpen(run, object, doubt ?? run.unknown('`lastIndex`'));
    return;
  }
  for (let holder: Obj | null = object; holder && !(key instanceof Unknown); holder = holder.proto) {
    if (key === '__proto__' && holder === prototypes.object) return setPrototype(run, object, value);
    if (!holder.props.has(key)) continue;
    const found = holder.props.get(key);
    if (!(found instanceof Accessor)) break;
    return found.set === undefined ? refuse(run) : void call(run, found.set, [value], object);
  }
  defineProperty(run, object, key, value);
}

export function deleteProperty(run: DryRun, object: Value, key: Key | Unknown): void {
  if (object instanceof Unknown) {
    for (const option of object.options) if (option instanceof Obj) forget(run, option, object);
  } else if (object instanceof Proxied) deleteProperty(run, object.target, key);
  else if (!(object instanceof Obj) || object.frozen) refuse(run);
  else {
    const doubt = run.changing(object);
    if (key instanceof Unknown) forget(run, object, key);
    else if (doubt) {
      defineProperty(run, object, key, undefined);
      markOpen(run, object, doubt);
    } else if (isArray(object) && isIndex(key)) delete object.items[Number(key)];
    else object.remove(key);
  }
}

/** Object spread and `Object.assign`. */
export function copyProperties(run: DryRun, target: Obj, source: Value, write = defineProperty): void {
  if (source instanceof Unknown) {
    const objects = source.options.filter((option) => option instanceof Obj || typeof option === 'string');
    if (!source.exhaustive) forget(run, target, source);
    const copies = objects.map((option) => () => copyProperties(run, target, option, write));
    speculateEach(run, source, copies);
    return;
  }
  const from = typeof source === 'string' ? charactersOf(run, source) : source;
  if (!(from instanceof Obj)) return;
  const open = from.unsure ? from.open : openness(from);
  if (open) forget(run, target, open, open.options.slice());
  const symbols = [...from.props.keys()].filter((key) => typeof key === 'symbol' && !from.hidden?.has(key));
  const keys = [...ownKeys(from), ...symbols];
  run.spend(keys.length);
  for (const key of keys) {
    const value = getProperty(run, from, key);
    const copy = (): void => write(run, target, key, value);
    if (from.unsure && value instanceof Unknown) speculate(run, from.unsure, copy);
    else copy();
  }
}
