import fc from 'fast-check';
import type { Fault } from './stage.js';

export const SEED = Number(process.env.LEAFPROOF_TEST_SEED ?? 1);
export const ROUNDS = Number(process.env.LEAFPROOF_TEST_ROUNDS ?? 1);

const SIGNALS = ['SIGKILL', 'SIGTERM', 'SIGKILL', 'SIGINT', 'SIGKILL', 'SIGTERM', 'SIGHUP'] as const;

/**
 * One point in each equal part of a clean run. Most are at an event, which holds under any load and hits moments as
 * short as a rename. Every third is at a time, which hits what lies between events.
 */
export function killPoints(name: string, clean: { events(): string[]; elapsedMs: number }): Fault[] {
  const seed = SEED * 1_000 + name.length;
  const draws = fc.sample(fc.noBias(fc.tuple(fc.nat(999), fc.boolean())), { seed, numRuns: ROUNDS });
  const { length } = clean.events();
  return draws.map(([thousandths, group], round) => {
    const fraction = (round + thousandths / 1_000) / ROUNDS;
    const moment =
      round % 3 === 2 ? { afterMs: 10 + fraction * clean.elapsedMs } : { at: Math.floor(fraction * length) };
    return { signal: SIGNALS[(seed + round) % SIGNALS.length], group, ...moment };
  });
}
