// Code under an unknown condition is run anyway, under a doubt. There a registration is unresolved, and a change to
// anything older than the doubt leaves it unknown. A branch that leaves early keeps a doubt on the code that it skips.

import { current } from './current.js';
import type { DryRun } from './run.js';
import type { Unknown } from './unknown.js';
import { Thrown, type Value } from './values.js';

export interface Exit {
  type: 'return' | 'break' | 'continue' | 'throw' | 'await';
  label?: string;
  value?: Value;
}

export interface Doubt {
  cause: Unknown;
  order: number;
  /** The jump that may have been taken. The doubt lasts until the jump's target. */
  exit?: Exit;
  /** It covers one pass of a loop. */
  repeats?: boolean;
}

const MOST_PASSES = 20;
export const THREW = Symbol('threw');

function updateMoment(run: DryRun): void {
  current.moment = { order: run.doubts.at(-1)?.order ?? 0, file: current.moment.file };
}

export function raiseDoubt(run: DryRun, cause: Unknown, exit?: Exit): Doubt {
  const doubt = { cause: cause.derived(), order: ++run.clock, exit };
  run.doubts.push(doubt);
  updateMoment(run);
  return doubt;
}

/** Ends the doubts raised after `mark`, a reading of the run's clock, whose jump lands here. */
function settle(run: DryRun, mark: number, landsHere: (exit: Exit) => boolean): Doubt[] {
  const settled: Doubt[] = [];
  for (let index = run.doubts.length - 1; index >= 0; index--) {
    const doubt = run.doubts[index] as Doubt;
    if (doubt.order <= mark) break;
    run.spend();
    if (doubt.exit && landsHere(doubt.exit)) settled.push(...run.doubts.splice(index, 1));
  }
  if (settled.length > 0) updateMoment(run);
  return settled;
}

/** An exception that nothing catches fails the load loudly, so only one that can be caught casts doubt. */
export function mayThrow(run: DryRun, cause: Unknown): void {
  if (run.catchMark === undefined) return;
  const newest = run.doubts.at(-1);
  if (newest?.exit?.type !== 'throw' || newest.order <= run.catchMark) raiseDoubt(run, cause, { type: 'throw' });
}

/** Gives an exception of the interpreted program as a result, and lets the interpreter's own errors through. */
export function attempt<T>(action: () => T): T | Thrown {
  try {
    return action();
  } catch (error) {
    if (error instanceof Thrown) return error;
    throw error;
  }
}

/** Runs code that may or may not really run. */
export function speculate<T>(run: DryRun, cause: Unknown, action: () => T, repeats = false): T | typeof THREW {
  const doubt = raiseDoubt(run, cause);
  doubt.repeats = repeats;
  const result = attempt(action);
  run.doubts.splice(run.doubts.lastIndexOf(doubt), 1);
  updateMoment(run);
  if (!(result instanceof Thrown)) return result;
  mayThrow(run, cause);
  return THREW;
}

/** Runs alternatives of which at most one really runs, and gives the results of those that did not throw. */
export function speculateEach<T>(run: DryRun, cause: Unknown, actions: (() => T)[]): T[] {
  return actions.map((action) => speculate(run, cause, action)).filter((result): result is T => result !== THREW);
}

/** Runs code that really runs any number of times, until another pass would leave nothing more unknown. */
export function speculateRepeatedly(run: DryRun, cause: Unknown, action: () => void): void {
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const { oldestLoss, clock } = run;
    run.oldestLoss = Number.POSITIVE_INFINITY;
    speculate(run, cause, action, true);
    const isStable = run.oldestLoss > clock;
    run.oldestLoss = Math.min(run.oldestLoss, oldestLoss);
    if (isStable) return;
  }
}

/** Runs a construct that jumps can land on. Once it may have been left by one, a later exception is not certain. */
export function landing<T>(
  run: DryRun,
  landsHere: (exit: Exit) => boolean,
  action: () => T,
): { result: T | typeof THREW; settled: Doubt[] } {
  const mark = run.clock;
  const result = attempt(action);
  const settled = settle(run, mark, landsHere);
  if (!(result instanceof Thrown)) return { result, settled };
  const early = settled.find(({ exit }) => exit?.type !== 'throw');
  if (!early) throw result;
  mayThrow(run, early.cause);
  return { result: THREW, settled };
}

/** Runs code whose exceptions something catches. Gives the doubt as well, if it may have thrown part-way. */
export function catching<T>(run: DryRun, action: () => T): { result: T | Thrown; mayHaveThrown?: Unknown } {
  const { clock: mark, catchMark } = run;
  run.catchMark = mark;
  const result = attempt(action);
  run.catchMark = catchMark;
  return { result, mayHaveThrown: settle(run, mark, ({ type }) => type === 'throw').at(-1)?.cause };
}
