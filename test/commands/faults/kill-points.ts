import fc from 'fast-check';
import { expect } from 'vitest';
import { ROUNDS, SEED } from '../../support/seeds.js';
import type { Fault, Stage } from './stage.js';

type Command = 'dispatch' | 'automate' | 'run' | 'red';

/** Where to interrupt a command. `open` sets up a project in which it can run undisturbed. */
export type KillPoints = (command: Command, open: () => Promise<{ stage: Stage; args: string[] }>) => Promise<Fault[]>;

const SIGNALS = ['SIGKILL', 'SIGTERM', 'SIGKILL', 'SIGINT', 'SIGKILL', 'SIGTERM', 'SIGHUP'] as const;

/** Named events are the same on every machine and under any load. */
const MOMENTS: Record<Command, Fault> = {
  // After two claims: the RED has landed, and is not yet closed.
  dispatch: { at: 'rename leafproof.plan.yaml', nth: 3 },
  automate: { at: 'rename old.spec.ts' },
  run: { at: 'test a' },
  red: { at: 'scaffold' },
};

/** The seed picks the signal. */
function signalFor(command: Command, round: number): Fault {
  const turn = SEED + Object.keys(MOMENTS).indexOf(command) + round - 1;
  return { signal: SIGNALS.at(turn % SIGNALS.length), group: turn % 3 === 1 };
}

export const fixedPoints: KillPoints = async (command) => [{ ...MOMENTS[command], ...signalFor(command, 0) }];

/** One event in each equal part of an undisturbed run. Events hit moments as short as a rename, and need no clock. */
export const sweptPoints: KillPoints = async (command, open) => {
  const { stage, args } = await open();
  const { status, events } = await stage.run(args);
  expect(status).toBe(0);
  const draws = fc.sample(fc.noBias(fc.nat(999)), { seed: SEED, numRuns: ROUNDS });
  return draws.map((thousandths, round) => ({
    at: Math.floor(((round + thousandths / 1_000) / ROUNDS) * events().length),
    ...signalFor(command, round),
  }));
};
