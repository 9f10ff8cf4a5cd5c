// Map and Set.

import { type Behaviour, Native } from '../runtime/callables.js';
import { call } from '../runtime/calls.js';
import { allocate } from '../runtime/current.js';
import { iteratorOver, listOf, pairOf } from '../runtime/iteration.js';
import { markOpen } from '../runtime/mutation.js';
import { anyMember } from '../runtime/properties.js';
import type { DryRun } from '../runtime/run.js';
import { Unknown } from '../runtime/unknown.js';
import { Arr, isNullish, type Obj, prototypes, Table, type Value } from '../runtime/values.js';
import { eachItem } from './array-callbacks.js';
import { methodsOf, provide } from './host.js';

type TableMethod = (run: DryRun, table: Table, args: Value[]) => Value;

/** Why a lookup of this key has no known answer. */
const obstacle = (table: Table, key: Value): Unknown | undefined =>
  table.open ?? (key instanceof Unknown ? key : undefined);

/** Whether a change certainly applies to this key. If not, the table's entries are no longer known. */
function changesCertainly(run: DryRun, table: Table, key?: Value): boolean {
  const cause = run.changing(table) ?? obstacle(table, key);
  if (cause) markOpen(run, table, cause);
  return !cause;
}

function put(run: DryRun, table: Table, key: Value, value: Value): Table {
  allocate('entry');
  const isCertain = changesCertainly(run, table, key);
  table.entries.set(key, isCertain ? value : table.open?.derived([table.entries.get(key), value]));
  return table;
}

function view(pick: (entry: [Value, Value]) => Value): (run: DryRun, table: Table) => Arr {
  return (run, table) => {
    run.spend(table.entries.size);
    return iteratorOver([...table.entries].map(pick), table.open, table);
  };
}

const entries = view((entry) => new Arr(entry));

const common: Record<string, TableMethod> = {
  has: (_, table, [key]) => obstacle(table, key)?.derived() ?? table.entries.has(key),
  delete: (run, table, [key]) => (changesCertainly(run, table, key) ? table.entries.delete(key) : table.open),
  clear: (run, table) => void (changesCertainly(run, table) && table.entries.clear()),
  keys: view(([key]) => key),
  values: view(([, value]) => value),
  entries,
  forEach(run, table, [callback, self]) {
    eachItem(run, entries(run, table), (entry) => {
      const [key, value] = pairOf(run, entry);
      call(run, callback, [value, key, table], self);
    });
    return undefined;
  },
};

function collection(
  prototype: Obj,
  host: MapConstructor | SetConstructor,
  own: Record<string, TableMethod>,
  insert: (run: DryRun, table: Table, item: Value) => void,
): Native {
  provide(prototype, methodsOf(Table, { ...common, ...own }), host.prototype);
  const create: Behaviour = (run, [items]) => {
    const table = new Table(prototype);
    if (!isNullish(items)) eachItem(run, listOf(run, items), (item) => void insert(run, table, item));
    return table;
  };
  return provide(new Native(create), { prototype }, host);
}

export const mapConstructor = collection(
  prototypes.map,
  Map,
  {
    set: (run, table, [key, value]) => put(run, table, key, value),
    get(run, table, [key]) {
      const cause = obstacle(table, key);
      return cause ? anyMember(run, table, cause) : table.entries.get(key);
    },
  },
  (run, table, entry) => put(run, table, ...pairOf(run, entry)),
);

export const setConstructor = collection(
  prototypes.set,
  Set,
  { add: (run, table, [item]) => put(run, table, item, item) },
  (run, table, item) => put(run, table, item, item),
);
