import { isCallable } from './callables.js';
import { call } from './calls.js';
import { callUnknown } from './escape.js';
import { markOpen } from './mutation.js';
import { getProperty } from './properties.js';
import type { Run } from './run.js';
import { Unknown } from './unknown.js';
import { Arr, Obj, prototypes, Table, type Value } from './values.js';

/** What iterating over a value gives. For an array that is the array itself, so a loop sees changes to it. */
export function listOf(run: Run, value: Value): Arr {
  if (value instanceof Unknown) {
    const lists = value.options.filter((option) => option instanceof Arr || option instanceof Table);
    const items = lists.flatMap((list) => listOf(run, list).items);
    return new Arr(items, value.derived());
  }
  if (value instanceof Arr) {
    if (value.proto !== prototypes.iterator) return value;
    const rest = new Arr(value.items, value.open);
    // How much of it a loop or a pattern uses up is not tracked.
    markOpen(run, value, run.unknown('an iterator that was used before'));
    return rest;
  }
  if (typeof value === 'string') {
    run.spend(value.length);
    return new Arr([...value]);
  }
  if (value instanceof Table) {
    run.spend(value.entries.size);
    const isMap = value.proto === prototypes.map;
    const items = [...value.entries].map((entry) => (isMap ? new Arr(entry) : entry[0]));
    return new Arr(items, value.open);
  }
  if (!(value instanceof Obj)) throw run.error(`${String(value)} is not iterable`);
  const method = getProperty(run, value, Symbol.iterator);
  const iterator = isCallable(method) ? call(run, method, [], value) : value;
  if (iterator instanceof Arr) return listOf(run, iterator);
  return new Arr([], callUnknown(run, value.open ?? run.unknown('a custom iterator'), [iterator]));
}

export function iteratorOver(items: Value[], open?: Unknown): Arr {
  return new Arr(items, open, prototypes.iterator);
}
