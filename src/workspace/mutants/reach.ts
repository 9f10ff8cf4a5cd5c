// What the unmutated run shows: which tests reach which mutant, and what each test needs.
import type { HitSide, LogEntry, RunnableTest, Waits } from '../inside/mutants/protocol.js';

/** What runs once for many tests, in the order in which it runs. */
export const STAGES = ['build', 'server', 'tests', 'setup'] as const;
export type SharedStage = (typeof STAGES)[number];

export interface MutantReach {
  /** Ids of the tests during which it was executed. A server's hits count for each test that was running. */
  tests: Set<string>;
  sides: Set<HitSide>;
  /** The stages that execute it. Any test may then depend on it. */
  stages: Set<SharedStage>;
}

export interface Learned {
  /** By mutant id. */
  reach: Map<string, MutantReach>;
  /** By test id. */
  took: Map<string, Waits>;
  /** Ids of the tests that may change what a server holds. */
  writers: Set<string>;
  mostHits: number;
  isLoaded: boolean;
  hasFailures: boolean;
}

/** `built` is the log of the build, and `ran` that of the run. */
export function learn(built: LogEntry[], ran: LogEntry[], tests: RunnableTest[]): Learned {
  const learned: Learned = {
    reach: new Map(),
    took: new Map(),
    writers: new Set(),
    mostHits: 0,
    isLoaded: false,
    hasFailures: false,
  };
  const setups = new Set(tests.filter(({ isSetup }) => isSetup).map(({ id }) => id));
  const running = new Set<string>();
  let latest: string[] = [];
  for (const [index, entry] of [...built, ...ran].entries()) {
    if ('began' in entry) running.add(entry.began);
    else if ('wrote' in entry) for (const id of running) learned.writers.add(id);
    else if ('ended' in entry) {
      running.delete(entry.ended);
      latest = [entry.ended];
      learned.took.set(entry.ended, entry.took);
      learned.hasFailures ||= entry.hasFailed;
    } else {
      const { hits, side, test } = entry;
      // A server or a page may finish its work just after the test that asked for it.
      const during = test ? [test] : side === 'tests' ? [] : running.size > 0 ? [...running] : latest;
      const { loaded, ...counts } = hits;
      learned.isLoaded = true;
      for (const [id, count = 0] of Object.entries(counts)) {
        const reach = learned.reach.get(id) ?? { tests: new Set(), sides: new Set(), stages: new Set() };
        learned.reach.set(id, reach);
        learned.mostHits = Math.max(learned.mostHits, count);
        reach.sides.add(side);
        if (during.length === 0) reach.stages.add(index < built.length ? 'build' : side === 'server' ? side : 'tests');
        for (const each of during)
          if (setups.has(each)) reach.stages.add('setup');
          else reach.tests.add(each);
      }
    }
  }
  return learned;
}
