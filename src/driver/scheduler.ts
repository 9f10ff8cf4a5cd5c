// The one scheduler: checks a graph of work units, sorts it into layers, and runs it.
import pLimit from 'p-limit';
import { groupBy } from '../model/collections.js';
import { LeafproofError } from '../model/errors.js';
import { refuse } from './messages.js';

export interface GraphUnit {
  id: string;
  /** The ids of the units that must be done first. */
  needs?: string[];
}

export function indexById<T extends { id: string }>(items: T[]): Map<string, T> {
  const byId = new Map<string, T>();
  for (const item of items) {
    if (byId.has(item.id)) throw new LeafproofError('config', `The id ${item.id} is used twice.`);
    byId.set(item.id, item);
  }
  return byId;
}

/** Each layer needs only earlier ones. A unit is stuck if it waits for a cycle, or for an id that is not in `units`. */
export function sortIntoLayers<U extends GraphUnit>(units: U[]): { layers: U[][]; stuck: U[] } {
  const unmet = new Map(units.map((unit) => [unit, new Set(unit.needs)]));
  const waiters = groupBy(units, ({ needs = [] }) => needs);
  const depths = new Map(units.filter(({ needs }) => !needs?.length).map((unit) => [unit, 0]));
  // The loop also visits the entries that it adds.
  for (const [{ id }, depth] of depths) {
    for (const waiter of waiters.get(id) ?? []) {
      const needs = unmet.get(waiter);
      if (needs?.delete(id) && needs.size === 0) depths.set(waiter, depth + 1);
    }
  }
  const byDepth = groupBy(units, (unit) => [depths.get(unit)]);
  const layers = [...new Set(depths.values())].map((depth) => byDepth.get(depth) ?? []);
  return { layers, stuck: byDepth.get(undefined) ?? [] };
}

/** Every stuck unit needs another, so following their needs must come back to one of them. */
function cycleAmong(stuck: GraphUnit[]): string[] {
  const byId = indexById(stuck);
  const trail = new Set<string>();
  let id = stuck[0]?.id ?? '';
  while (!trail.has(id)) {
    trail.add(id);
    id = byId.get(id)?.needs?.find((need) => byId.has(need)) ?? id;
  }
  const visited = [...trail];
  return [...visited.slice(visited.indexOf(id)), id];
}

/** Refuses a repeated id, an unknown id and a cycle. Gives the units in an order in which they can run. */
export function checkGraph<U extends GraphUnit>(units: U[]): U[] {
  const byId = indexById(units);
  for (const { id, needs } of units) {
    const unknown = needs?.find((need) => !byId.has(need));
    if (unknown !== undefined) throw new LeafproofError('config', `${id} needs the unknown id ${unknown}.`);
  }
  const { layers, stuck } = sortIntoLayers(units);
  if (stuck.length > 0) throw new LeafproofError('config', `There is a cycle: ${cycleAmong(stuck).join(' needs ')}.`);
  return layers.flat();
}

/**
 * Works on each unit once those that it needs are done, and gives the results in the order of `units`.
 * After a failure nothing new starts, but running units finish: the error is that of the first failed unit in the list,
 * whichever failed soonest.
 */
export async function runUnits<U extends GraphUnit, R>(
  units: U[],
  work: (unit: U, signal: AbortSignal) => Promise<R>,
  options: { concurrency?: number; signal?: AbortSignal } = {},
): Promise<R[]> {
  const { concurrency = Number.POSITIVE_INFINITY, signal = new AbortController().signal } = options;
  if (!(concurrency >= 1)) refuse('The concurrency must be at least 1.');
  const limit = pLimit(Math.ceil(concurrency));
  const results = new Map<U, R>();
  const errors = new Map<U, unknown>();
  const attempt = async (unit: U): Promise<void> => {
    if (errors.size > 0 || signal.aborted) return;
    try {
      results.set(unit, await work(unit, signal));
    } catch (error) {
      errors.set(unit, error);
    }
  };

  const endings = new Map<string, Promise<void>>();
  for (const unit of checkGraph(units)) {
    const ready = Promise.all((unit.needs ?? []).map((id) => endings.get(id)));
    const ending = ready.then(() => limit(attempt, unit));
    endings.set(unit.id, ending);
  }
  await Promise.all(endings.values());

  signal.throwIfAborted();
  for (const unit of units) if (errors.has(unit)) throw errors.get(unit);
  return units.map((unit) => results.get(unit) as R);
}
