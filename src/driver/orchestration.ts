import { refuse } from './refuse.js';

interface Unit {
  id: string;
  needs?: string[];
}

/**
 * Works on each unit once those that it needs are done, and gives the results in the order of `units`.
 * After a failure nothing new starts, but running units finish: the error is that of the first failed unit in the list,
 * whichever failed soonest.
 */
export async function runUnits<U extends Unit, R>(
  units: U[],
  work: (unit: U, signal: AbortSignal) => Promise<R>,
  {
    concurrency = Number.POSITIVE_INFINITY,
    signal = new AbortController().signal,
  }: { concurrency?: number; signal?: AbortSignal } = {},
): Promise<R[]> {
  if (!(concurrency >= 1)) refuse('The concurrency must be at least 1.');
  checkGraph(units);
  const waiting = new Set(units);
  const running = new Set<Promise<unknown>>();
  const results = new Map<string, R>();
  const errors = new Map<U, unknown>();
  const attempt = async (unit: U): Promise<unknown> => results.set(unit.id, await work(unit, signal));

  do {
    for (const unit of waiting) {
      if (errors.size > 0 || signal.aborted || running.size >= concurrency) break;
      if (!isReady(unit, results)) continue;
      waiting.delete(unit);
      const job: Promise<unknown> = attempt(unit)
        .catch((error: unknown) => errors.set(unit, error))
        .finally(() => running.delete(job));
      running.add(job);
    }
    if (running.size === 0) break;
    await Promise.race(running);
  } while (waiting.size + running.size > 0);

  signal.throwIfAborted();
  for (const unit of units) if (errors.has(unit)) throw errors.get(unit);
  return units.map(({ id }) => results.get(id) as R);
}

function isReady({ needs = [] }: Unit, done: { has(id: string): boolean }): boolean {
  return needs.every((id) => done.has(id));
}

function checkGraph(units: Unit[]): void {
  const ids = new Set<string>();
  for (const { id } of units) {
    if (ids.has(id)) refuse(`Two work units have the id "${id}".`);
    ids.add(id);
  }
  for (const { id, needs } of units) {
    const unknown = needs?.find((need) => !ids.has(need));
    if (unknown !== undefined) refuse(`Work unit "${id}" needs the unknown unit "${unknown}".`);
  }
  const done = new Set<string>();
  while (done.size < units.length) {
    const left = units.filter(({ id }) => !done.has(id));
    const ready = left.filter((unit) => isReady(unit, done));
    if (ready.length === 0) refuse(`A cycle blocks these work units: ${left.map(({ id }) => id).join(', ')}.`);
    for (const { id } of ready) done.add(id);
  }
}
