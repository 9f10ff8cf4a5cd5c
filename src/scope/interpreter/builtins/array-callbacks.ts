// The array methods that take a function.
import { call } from '../runtime/calls.js';
import { speculate, speculateRepeatedly } from '../runtime/doubt.js';
import { checkSize } from '../runtime/limits.js';
import { binary, toText, truthOf } from '../runtime/operators.js';
import { anyMember } from '../runtime/properties.js';
import type { Run } from '../runtime/run.js';
import { Unknown } from '../runtime/unknown.js';
import { Arr, isArray, type Value } from '../runtime/values.js';

export type ArrayMethod = (run: Run, array: Arr, args: Value[]) => Value;

/** Visits each item until `visit` gives true. Gives the cause if it is unknown which items are visited. */
export function eachItem(
  run: Run,
  array: Arr,
  visit: (item: Value, index: Value) => boolean | Unknown | undefined,
  backwards = false,
): Unknown | undefined {
  const { length } = array.items;
  let cause = array.open;
  run.loopDepth++;
  try {
    for (let step = 0; step < length && !cause; step++) {
      run.spend();
      const index = backwards ? length - 1 - step : step;
      const stops = index in array.items && visit(array.items[index], index);
      if (stops === true) return undefined;
      cause = stops || array.open;
    }
    const doubt = cause;
    if (doubt) speculateRepeatedly(run, doubt, () => visit(anyMember(run, array, doubt), doubt.derived()));
    return cause?.derived();
  } finally {
    run.loopDepth--;
  }
}

function callbackOf(run: Run, array: Arr, [callback, self]: Value[]): (item: Value, index: Value) => Value {
  return (item, index) => call(run, callback, [item, index, array], self);
}

export function flatten(run: Run, array: Arr, depth: number): Arr {
  const flat = new Arr([], array.open);
  array.items.forEach((item) => {
    const inner = depth > 0 && isArray(item) ? flatten(run, item, depth - 1) : undefined;
    if (depth > 0 && item instanceof Unknown) flat.open ??= item.derived();
    flat.open ??= inner?.open;
    run.spend(inner?.items.length ?? 1);
    for (const member of inner?.items ?? [item]) flat.items.push(member);
    checkSize(flat.items.length, 'arrayLength');
  });
  return flat;
}

export function map(run: Run, array: Arr, args: Value[]): Arr {
  const callback = callbackOf(run, array, args);
  const items: Value[] = new Array(array.items.length);
  const open = eachItem(run, array, (item, index) => {
    items[typeof index === 'number' ? index : items.length] = callback(item, index);
    return false;
  });
  return new Arr(items, open);
}

const filter: ArrayMethod = (run, array, args) => {
  const callback = callbackOf(run, array, args);
  const kept = new Arr();
  const open = eachItem(run, array, (item, index) => {
    const truth = truthOf(callback(item, index));
    if (truth instanceof Unknown) kept.open ??= truth;
    if (truth) kept.items.push(item);
    return false;
  });
  kept.open ??= open;
  return kept;
};

/** Looks for an item on which the callback's truth is `wanted`, and answers with `found` or else `missing`. */
function search(
  found: (item: Value, index: Value) => Value,
  missing: Value,
  { wanted = true, backwards = false } = {},
): ArrayMethod {
  return (run, array, args) => {
    const callback = callbackOf(run, array, args);
    let answer = missing;
    const visit = (item: Value, index: Value): boolean | Unknown => {
      const truth = truthOf(callback(item, index));
      if (truth === wanted) answer = found(item, index);
      return truth instanceof Unknown ? truth : truth === wanted;
    };
    const open = eachItem(run, array, visit, backwards);
    return open ? anyMember(run, array, open) : answer;
  };
}

function reduce(backwards: boolean): ArrayMethod {
  return (run, array, [callback, ...initial]) => {
    let started = initial.length > 0 || array.open !== undefined;
    let total = initial[0];
    const visit = (item: Value, index: Value): undefined => {
      const before = index instanceof Unknown ? index.derived([total]) : total;
      const after = started ? call(run, callback, [before, item, index, array]) : item;
      total = index instanceof Unknown ? index.derived([before, after]) : after;
      started = true;
    };
    const open = eachItem(run, array, visit, backwards);
    if (!started) throw run.error('reduce of an empty array with no initial value');
    return open ? open.derived([total]) : total;
  };
}

export function sorted(run: Run, array: Arr, [comparator]: Value[]): Arr {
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
  const items = array.items.toSorted(compare);
  const cause = open;
  if (cause && comparator !== undefined) {
    const item = anyMember(run, array, cause);
    speculate(run, cause, () => call(run, comparator, [item, item]));
  }
  return new Arr(items, cause);
}

export const callbackMethods: Record<string, ArrayMethod> = {
  forEach(run, array, args) {
    const callback = callbackOf(run, array, args);
    eachItem(run, array, (item, index) => void callback(item, index));
    return undefined;
  },
  map,
  flatMap: (run, array, args) => flatten(run, map(run, array, args), 1),
  filter,
  find: search((item) => item, undefined),
  findLast: search((item) => item, undefined, { backwards: true }),
  findIndex: search((_, index) => index, -1),
  findLastIndex: search((_, index) => index, -1, { backwards: true }),
  some: search(() => true, false),
  every: search(() => false, true, { wanted: false }),
  reduce: reduce(false),
  reduceRight: reduce(true),
};
