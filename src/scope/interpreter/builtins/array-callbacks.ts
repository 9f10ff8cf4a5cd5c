// The array methods that take a function.

import { isCallable } from '../runtime/callables.js';
import { call } from '../runtime/calls.js';
import { allocate } from '../runtime/current.js';
import { speculate, speculateRepeatedly } from '../runtime/doubt.js';
import { CHANGED_WHILE_ITERATED, openIfStale } from '../runtime/iteration.js';
import { checkSize } from '../runtime/limits.js';
import { binary, toText, truthOf } from '../runtime/operators.js';
import { anyMember } from '../runtime/properties.js';
import type { DryRun } from '../runtime/run.js';
import { Unknown } from '../runtime/unknown.js';
import { Arr, isArray, Proxied, type Value } from '../runtime/values.js';

export type ArrayMethod = (run: DryRun, array: Arr, args: Value[]) => Value;
type ResultUser = (result: Value, item: Value, index: Value) => void;

interface Order {
  backwards?: boolean;
  skipsHoles?: boolean;
}

const SKIPPING_HOLES: Order = { skipsHoles: true };

/** Visits each item until `visit` gives true. Gives the cause if it is unknown which items are visited. */
export function eachItem(
  run: DryRun,
  array: Arr,
  visit: (item: Value, index: Value) => unknown,
  { backwards = false, skipsHoles = false }: Order = {},
): Unknown | undefined {
  const { length } = array.items;
  let cause = array.open;
  run.loopDepth++;
  try {
    for (let step = 0; step < length && !cause; step++) {
      run.spend();
      const index = backwards ? length - 1 - step : step;
      const stops = (!skipsHoles || index in array.items) && visit(array.items[index], index);
      if (stops === true) return undefined;
      openIfStale(run, array);
      cause = stops instanceof Unknown ? stops : array.open;
    }
    const doubt = cause;
    if (doubt) speculateRepeatedly(run, doubt, () => visit(anyMember(run, array, doubt), doubt.derived()));
    return cause?.derived();
  } finally {
    run.loopDepth--;
  }
}

/** Even an empty array refuses these. */
export function checkCallback(run: DryRun, callback: Value): void {
  if (!isCallable(callback) && !(callback instanceof Unknown)) throw run.error('a callback is not a function');
}

function callbackOf(run: DryRun, array: Arr, [callback, self]: Value[]): (item: Value, index: Value) => Value {
  checkCallback(run, callback);
  return (item, index) => call(run, callback, [item, index, array], self);
}

export function flatten(run: DryRun, array: Arr, depth: number, keepsHoles = false): Arr {
  const items: Value[] = [];
  let { open } = array;
  const add = (list: Value[], levels: number): void => {
    run.spend(1 + (list.length >> 2));
    for (let index = 0; index < list.length; index++) {
      const held = list[index];
      const item = levels > 0 && held instanceof Proxied ? run.unknown('a proxy').derived([held]) : held;
      if (levels > 0 && isArray(item)) {
        open ??= item.open;
        add(item.items, levels - 1);
      } else if (index in list) items.push(item);
      else if (keepsHoles) items.length++;
      if (levels > 0 && item instanceof Unknown) open ??= item.derived();
      checkSize(items.length, 'arrayLength');
    }
  };
  add(array.items, Math.trunc(depth));
  return new Arr(items, open);
}

/** Calls the callback for each item, and passes its results to `use`. */
function eachResult(run: DryRun, array: Arr, args: Value[], use?: ResultUser): Unknown | undefined {
  const callback = callbackOf(run, array, args);
  const visit = (item: Value, index: Value): undefined => {
    const result = callback(item, index);
    use?.(result, item, index);
  };
  return eachItem(run, array, visit, SKIPPING_HOLES);
}

export function map(run: DryRun, array: Arr, args: Value[]): Arr {
  const items: Value[] = new Array(array.items.length);
  const open = eachResult(run, array, args, (result, _, index) => {
    items[typeof index === 'number' ? index : items.length] = result;
  });
  return new Arr(items, open);
}

const filter: ArrayMethod = (run, array, args) => {
  const kept = new Arr();
  const open = eachResult(run, array, args, (result, item) => {
    const truth = truthOf(result);
    if (truth instanceof Unknown) kept.open ??= truth;
    if (truth) kept.items.push(item);
  });
  allocate('item', kept.items.length + 16);
  kept.open ??= open;
  return kept;
};

/** Looks for an item on which the callback's truth is `wanted`, and answers with `found` or else `missing`. */
function search(
  found: (item: Value, index: Value) => Value,
  missing: Value,
  { wanted = true, ...order }: { wanted?: boolean } & Order = {},
): ArrayMethod {
  return (run, array, args) => {
    const callback = callbackOf(run, array, args);
    let answer = missing;
    const visit = (item: Value, index: Value): boolean | Unknown => {
      const truth = truthOf(callback(item, index));
      if (truth === wanted) answer = found(item, index);
      return truth instanceof Unknown ? truth : truth === wanted;
    };
    const open = eachItem(run, array, visit, order);
    return open ? anyMember(run, array, open) : answer;
  };
}

function reduce(backwards: boolean): ArrayMethod {
  return (run, array, [callback, ...initial]) => {
    checkCallback(run, callback);
    let started = initial.length > 0 || array.open !== undefined;
    let total = initial[0];
    const visit = (item: Value, index: Value): undefined => {
      const before = index instanceof Unknown ? index.derived([total]) : total;
      const after = started ? call(run, callback, [before, item, index, array]) : item;
      total = index instanceof Unknown ? index.derived([before, after]) : after;
      started = true;
    };
    const open = eachItem(run, array, visit, { backwards, skipsHoles: true });
    if (!started) throw run.error('reduce of an empty array with no initial value');
    return open ? open.derived([total]) : total;
  };
}

export function sorted(run: DryRun, array: Arr, [comparator]: Value[]): Arr {
  if (comparator !== undefined) checkCallback(run, comparator);
  let open = array.open;
  const compare = (a: Value, b: Value): number => {
    run.spend();
    if (open) return 0;
    let order: Value;
    if (comparator === undefined) {
      const [left, right] = [toText(run, a), toText(run, b)];
      order = binary(run, '-', binary(run, '>', left, right), binary(run, '<', left, right));
    } else order = binary(run, '*', call(run, comparator, [a, b]), 1);
    if (order instanceof Unknown) open = order;
    return open ? 0 : Number(order);
  };
  const { revision } = array;
  const items = array.items.toSorted(compare);
  if (array.revision !== revision) open ??= run.unknown(CHANGED_WHILE_ITERATED);
  const cause = open;
  if (cause && comparator !== undefined) {
    const item = anyMember(run, array, cause);
    speculate(run, cause, () => call(run, comparator, [item, item]));
  }
  return new Arr(items, cause);
}

export const callbackMethods: Record<string, ArrayMethod> = {
  forEach: (run, array, args) => void eachResult(run, array, args),
  map,
  flatMap: (run, array, args) => flatten(run, map(run, array, args), 1),
  filter,
  find: search((item) => item, undefined),
  findLast: search((item) => item, undefined, { backwards: true }),
  findIndex: search((_, index) => index, -1),
  findLastIndex: search((_, index) => index, -1, { backwards: true }),
  some: search(() => true, false, SKIPPING_HOLES),
  every: search(() => false, true, { wanted: false, skipsHoles: true }),
  reduce: reduce(false),
  reduceRight: reduce(true),
};
