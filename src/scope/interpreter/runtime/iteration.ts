import { isCallable } from './callables.js';
import { call } from './calls.js';
import { allocate } from './current.js';
import { callUnknown } from './escape.js';
import { markOpen } from './mutation.js';
import { charactersOf, getProperty } from './properties.js';
import type { Changeable, DryRun } from './run.js';
import { Unknown } from './unknown.js';
import { Arr, isPrimitive, Obj, prototypes, Table, type Value } from './values.js';

export const CHANGED_WHILE_ITERATED = 'something that changes while it is iterated';

/** A real iterator works its items out as it goes. Here they are taken at once, from these things at these revisions. */
const dependencies = new WeakMap<Arr, Map<Changeable, number>>();

export function dependOn(list: Arr, sources: Changeable[]): Arr {
  allocate('entry', sources.length + 4);
  dependencies.set(list, new Map(sources.map((source) => [source, source.revision])));
  return list;
}

export function iteratorOver(items: Value[], open?: Unknown, source?: Value): Arr {
  const iterator = new Arr(items, open, prototypes.iterator);
  return source instanceof Obj ? dependOn(iterator, [source]) : iterator;
}

/** Call before taking an item. If what the items were taken from has changed since, they are no longer known. */
export function openIfStale(run: DryRun, list: Arr): void {
  const revisions = list.open ? undefined : dependencies.get(list);
  if (!revisions) return;
  run.spend(revisions.size >> 3);
  for (const [source, revision] of revisions)
    if (source.revision !== revision) markOpen(run, list, run.unknown(CHANGED_WHILE_ITERATED));
}

/** The key and value of an entry, as `new Map` and `Object.fromEntries` read them. */
export function pairOf(run: DryRun, entry: Value): [Value, Value] {
  if (isPrimitive(entry)) throw run.error('an entry is not an object');
  return [getProperty(run, entry, '0'), getProperty(run, entry, '1')];
}

/** What iterating over a value gives. For an array that is the array itself, so a loop sees changes to it. */
export function listOf(run: DryRun, value: Value): Arr {
  if (value instanceof Unknown) {
    const lists = value.options.filter((option) => option instanceof Arr || option instanceof Table);
    const items = lists.flatMap((list) => {
      const { items } = listOf(run, list);
      run.spend(items.length);
      return items;
    });
    return new Arr(items, value.derived());
  }
  if (value instanceof Obj) run.noteRead(value);
  if (value instanceof Arr) {
    if (value.proto !== prototypes.iterator) return value;
    openIfStale(run, value);
    const rest = dependOn(new Arr(value.items, value.open), [...(dependencies.get(value)?.keys() ?? [])]);
    // How much of it a loop or a pattern uses up is not tracked.
    markOpen(run, value, run.unknown('an iterator that was used before'));
    return rest;
  }
  if (typeof value === 'string') return charactersOf(run, value, (text) => [...text]);
  if (value instanceof Table) {
    run.spend(value.entries.size);
    const isMap = value.proto === prototypes.map;
    const items = [...value.entries].map((entry) => (isMap ? new Arr(entry) : entry[0]));
    return dependOn(new Arr(items, value.open), [value]);
  }
  if (!(value instanceof Obj)) throw run.error('it iterates over something that is not iterable');
  const method = getProperty(run, value, Symbol.iterator);
  const iterator = isCallable(method) ? call(run, method, [], value) : value;
  if (iterator instanceof Arr) return listOf(run, iterator);
  return new Arr([], callUnknown(run, value.open ?? run.unknown('a custom iterator'), [iterator]));
}
