// Copies constant data to the host's own values and back, so that neither side ever holds an object of the other.

import { skipBuiltIn } from '../runtime/escape.js';
import { checkSize, LIMITS } from '../runtime/limits.js';
import { checkBigInt } from '../runtime/operators.js';
import { contents, getProperty, openness, ownKeys } from '../runtime/properties.js';
import type { DryRun } from '../runtime/run.js';
import { Unknown } from '../runtime/unknown.js';
import {
  Arr,
  isArray,
  isPrimitive,
  Obj,
  Pattern,
  type Primitive,
  Proxied,
  prototypes,
  type Value,
} from '../runtime/values.js';

/** The most text that one host call is given. One string can be in a structure any number of times. */
const MOST_INPUT = 4 * LIMITS.stringLength;

/** A frozen pattern throws where it would move its `lastIndex`, and the host's copy is not frozen. */
function isPlainPattern({ props, frozen, regexp }: Pattern): boolean {
  return props.size === 0 && !(frozen && /[gy]/.test(regexp.flags));
}

/** Throws the Unknown that stands in the way, if a value is not plain constant data. */
export function toHost(run: DryRun, values: Value[]): unknown[] {
  const ancestors = new Set<Obj>();
  let length = 0;
  const copyObject = (object: Obj): unknown => {
    if (isArray(object)) {
      run.spend(object.items.length >> 1);
      return object.items.map(copy);
    }
    if (object instanceof Proxied) skipBuiltIn(run, contents(run, object.handler), run.unknown('a proxy'));
    const isBuiltIn = object.frozen && object.hidden?.has('constructor');
    if (isBuiltIn || object.constructor !== Obj || (object.proto && object.proto !== prototypes.object))
      throw run.unknown('a value that is not plain data');
    const fields = Object.fromEntries(ownKeys(object).map((key) => [copy(key), copy(getProperty(run, object, key))]));
    return object.proto ? fields : Object.setPrototypeOf(fields, null);
  };
  const copy = (value: Value): unknown => {
    const own = typeof value === 'string' ? value.length : 1;
    run.spend(1 + (own >> 8));
    // `JSON.stringify` may indent each level by ten.
    length += own + 10 * ancestors.size;
    if (length > MOST_INPUT) throw run.unknown(`data of more than ${MOST_INPUT} characters`);
    if (isPrimitive(value)) return value;
    const open = value instanceof Unknown ? value : openness(value);
    if (open) throw open.derived();
    if (value instanceof Pattern && isPlainPattern(value)) return value.regexp;
    const object = value as Obj;
    if (ancestors.has(object)) throw run.unknown('circular data');
    ancestors.add(object);
    const result = copyObject(object);
    ancestors.delete(object);
    return result;
  };
  return values.map(copy);
}

/** `isNew` is false for a JSON file's data, whose strings all readings share. */
export function fromHost(run: DryRun, value: unknown, isNew = true): Value {
  run.spend();
  if (typeof value === 'string') return isNew ? run.admit(value) : value;
  if (typeof value === 'function') return run.unknown('a built-in function');
  if (typeof value !== 'object' || value === null) return checkBigInt(run, value as Primitive);
  if (value instanceof RegExp) return new Pattern(value);
  if (Array.isArray(value)) {
    const array = run.unlessTooLarge(() => {
      checkSize(value.length, 'arrayLength');
      return new Arr(value.map((item) => fromHost(run, item, isNew)));
    });
    // A regular expression's match.
    if (array instanceof Arr && 'input' in value)
      for (const key of ['index', 'input', 'groups', 'indices'])
        if (key in value) array.put(key, fromHost(run, Reflect.get(value, key), key !== 'input'));
    return array;
  }
  const object = new Obj();
  for (const [key, member] of Object.entries(value)) object.put(key, fromHost(run, member, isNew));
  return object;
}
