import { type Behaviour, Native } from '../runtime/callables.js';
import { call } from '../runtime/calls.js';
import { allocate } from '../runtime/current.js';
import { mayThrow } from '../runtime/doubt.js';
import { skipBuiltIn } from '../runtime/escape.js';
import { CHANGED_WHILE_ITERATED, iteratorOver, listOf, openIfStale } from '../runtime/iteration.js';
import { checkSize } from '../runtime/limits.js';
import { markOpen } from '../runtime/mutation.js';
import { concatenate, onHost, toText } from '../runtime/operators.js';
import { anyMember, getProperty } from '../runtime/properties.js';
import type { DryRun } from '../runtime/run.js';
import { Unknown } from '../runtime/unknown.js';
import { Arr, isArray, isPrimitive, Obj, objectOf, Proxied, prototypes, Table, type Value } from '../runtime/values.js';
import { type ArrayMethod, callbackMethods, checkCallback, flatten, map, sorted } from './array-callbacks.js';
import { methodsOf, provide } from './host.js';

/** Why these arguments cannot be used as numbers, if they cannot. */
function obstacleIn(run: DryRun, positions: Value[]): Unknown | undefined {
  const obstacle = positions.find((position) => !isPrimitive(position) || typeof position === 'bigint');
  if (obstacle === undefined) return undefined;
  const cause = obstacle instanceof Unknown ? obstacle.derived() : run.unknown('a position that is not a number');
  skipBuiltIn(run, positions, cause);
  return cause;
}

interface Rearrangement {
  /** The slice of the arguments that are positions. The others are items. */
  positions?: [number, number];
  changes?: true;
  gives: 'list' | 'self' | 'item' | 'number';
}

/** A method that only moves items about, which the host can do without looking at them. */
function rearrange(name: string, { positions = [0, 0], changes, gives }: Rearrangement): ArrayMethod {
  return (run, array, args) => {
    if (changes && array.frozen) throw run.error('cannot change a frozen array');
    const doubt = changes && run.changing(array);
    const cause = obstacleIn(run, args.slice(...positions)) ?? array.open ?? doubt;
    run.spend(name === 'push' || name === 'pop' || name === 'at' ? args.length : array.items.length >> 6);
    if (changes) allocate('item', 2 * args.length);
    if (cause) {
      if (name === 'with') mayThrow(run, cause);
      const added = args.filter((arg) => !isPrimitive(arg));
      if (changes) {
        markOpen(run, array, cause);
        array.items.push(...added);
      }
      if (gives === 'list') return new Arr([...array.items, ...added], cause);
      return gives === 'self' ? array : gives === 'item' ? anyMember(run, array, cause) : cause.derived();
    }
    const result = onHost(run, () => Reflect.get(Array.prototype, name).apply(array.items, args));
    checkSize(array.items.length, 'arrayLength');
    return gives === 'list' ? new Arr(result) : gives === 'self' ? array : result;
  };
}

function lookUp(name: 'includes' | 'indexOf' | 'lastIndexOf'): ArrayMethod {
  return (run, array, args) => {
    run.spend(array.items.length >> 3);
    const isUnknown = (value: Value): value is Unknown => value instanceof Unknown;
    const cause = array.open ?? args.find(isUnknown) ?? array.items.find(isUnknown);
    return (
      cause?.derived() ??
      obstacleIn(run, args.slice(1)) ??
      onHost(run, () => array.items[name](...(args as [Value, number])))
    );
  };
}

function view(pick: (item: Value, index: number, array: Arr) => Value): ArrayMethod {
  return (run, array) => {
    run.spend(array.items.length);
    const items = Array.from(array.items, (item, index) => pick(item, index, array));
    return iteratorOver(items, array.open, array);
  };
}

const joinItems: ArrayMethod = (run, array, [separator = ',']) => {
  const text = array.open?.derived() ?? toText(run, separator);
  if (text instanceof Unknown) return text;
  const parts = Array.from(array.items, (item) => item ?? '');
  return concatenate(run, parts, text);
};

const arrayMethods: Record<string, ArrayMethod> = {
  ...callbackMethods,
  push: rearrange('push', { changes: true, gives: 'number' }),
  unshift: rearrange('unshift', { changes: true, gives: 'number' }),
  pop: rearrange('pop', { changes: true, gives: 'item' }),
  shift: rearrange('shift', { changes: true, gives: 'item' }),
  reverse: rearrange('reverse', { changes: true, gives: 'self' }),
  fill: rearrange('fill', { positions: [1, 3], changes: true, gives: 'self' }),
  splice: rearrange('splice', { positions: [0, 2], changes: true, gives: 'list' }),
  at: rearrange('at', { positions: [0, 1], gives: 'item' }),
  slice: rearrange('slice', { positions: [0, 2], gives: 'list' }),
  with: rearrange('with', { positions: [0, 1], gives: 'list' }),
  toSpliced: rearrange('toSpliced', { positions: [0, 2], gives: 'list' }),
  toReversed: rearrange('toReversed', { gives: 'list' }),
  includes: lookUp('includes'),
  indexOf: lookUp('indexOf'),
  lastIndexOf: lookUp('lastIndexOf'),
  join: joinItems,
  toString: (run: DryRun, array: Arr) => joinItems(run, array, []),
  concat: (run, array, args) => flatten(run, new Arr([array, ...args]), 1, true),
  flat: (run, array, [depth = 1]) => obstacleIn(run, [depth]) ?? flatten(run, array, Number(depth)),
  toSorted: sorted,
  sort(run, array, args) {
    if (array.frozen) throw run.error('cannot change a frozen array');
    const result = sorted(run, array, args);
    const filled = array.items.filter(() => true).length;
    const cause = run.changing(array) ?? result.open;
    if (cause) markOpen(run, array, cause);
    // Holes sort last, and stay holes.
    else array.items = Object.assign(new Array(result.items.length), result.items.slice(0, filled));
    return array;
  },
  keys: view((_, index) => index),
  values: view((item) => item),
  entries: view((item, index, { open }) => new Arr([open ?? index, item])),
};

function ofLength(run: DryRun, length: Value): Arr {
  if (length instanceof Unknown) return new Arr([], length.derived());
  const size = Math.max(0, Math.trunc(isPrimitive(length) ? onHost(run, () => Number(length)) : 0) || 0);
  const refusal = run.unlessTooLarge(() => checkSize(size, 'arrayLength'));
  return refusal ? new Arr([], refusal) : new Arr(new Array(size));
}

const from: Behaviour = (run, [source, ...mapping]) => {
  const isIterable =
    typeof source === 'string' || [Arr, Table, Proxied, Unknown].some((kind) => source instanceof kind);
  const isArrayLike = !isIterable && !getProperty(run, source, Symbol.iterator);
  const list = isArrayLike ? ofLength(run, getProperty(run, source, 'length')) : listOf(run, source);
  run.spend(list.items.length);
  const items = Array.from(list.items, (item, index) => (isArrayLike ? getProperty(run, source, `${index}`) : item));
  const copy = new Arr(items, list.open);
  if (mapping[0] === undefined) return copy;
  checkCallback(run, mapping[0]);
  const callback = new Native((_, [item, index]) => call(run, mapping[0], [item, index], mapping[1]));
  const { revision } = source instanceof Obj ? source : list;
  const mapped = map(run, copy, [callback]);
  if (source instanceof Obj && source.revision !== revision) mapped.open ??= run.unknown(CHANGED_WHILE_ITERATED);
  return mapped;
};

const checkArray: Behaviour = (run, [value]) => {
  if (value instanceof Proxied) return checkArray(run, [value.target]);
  return value instanceof Unknown ? value.derived() : isArray(value);
};

export const arrayConstructor = provide(
  new Native((run, args) => {
    const [first] = args;
    const isLength = args.length === 1 && (typeof first === 'number' || first instanceof Unknown);
    if (args.length === 1 && typeof first === 'number' && first >>> 0 !== first)
      throw run.error('invalid array length');
    return isLength ? ofLength(run, first) : new Arr([...args]);
  }),
  { prototype: prototypes.array, from, of: (_, args) => new Arr([...args]), isArray: checkArray },
  Array,
);

provide(prototypes.array, { ...methodsOf(Arr, arrayMethods), constructor: arrayConstructor }, Array.prototype);

/** Iterator helpers are lazy; here they run at once, which gives the same items. */
const helper =
  (method: ArrayMethod, staysIterator = false): ArrayMethod =>
  (run, iterator, args) => {
    const result = method(run, listOf(run, iterator), args);
    return staysIterator && result instanceof Arr ? iteratorOver(result.items, result.open) : result;
  };

provide(
  prototypes.iterator,
  methodsOf(Arr, {
    ...Object.fromEntries(
      Object.entries(callbackMethods).map(([name, method]) => [name, helper(method, /map$|^filter$/i.test(name))]),
    ),
    toArray: helper((_, list) => new Arr([...list.items], list.open)),
    next(run, iterator) {
      openIfStale(run, iterator);
      const done = iterator.items.length === 0;
      const value = rearrange('shift', { changes: true, gives: 'item' })(run, iterator, []);
      return objectOf({ value, done: iterator.open ?? done });
    },
  }),
  { take() {}, drop() {}, return() {}, [Symbol.iterator]() {} },
);
