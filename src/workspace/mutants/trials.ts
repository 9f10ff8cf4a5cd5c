// Runs tests with a mutant or without, and starts again whatever was started with another.
import { groupBy } from '../../model/collections.js';
import type { Channel, RunnableTest, RunnerReply, RunnerRequest, Waits } from '../inside/mutants/protocol.js';
import { type Learned, type SharedStage, STAGES } from './reach.js';

export interface MutantTrial {
  /** Of one batch. */
  tests: RunnableTest[];
  /** Absent for a control. */
  mutant?: string;
  /** The stages that must have run with the mutant. The others must have run without any. */
  stages?: Set<SharedStage>;
  /** The stages to run again in any case, so that nothing is left in them of earlier trials. */
  renew?: SharedStage[];
  /** How many times the shortest safe wait the tests get. Default: their own full waits. */
  patience?: number;
}

export interface TrialResult {
  failed?: RunnableTest;
  wasExecuted: boolean;
  isEndless: boolean;
}

export interface TrialRunner {
  channel: Pick<Channel, 'set' | 'take'>;
  ask(request: RunnerRequest): Promise<RunnerReply>;
  rebuild(): Promise<boolean>;
}

/** A wait is twice what was needed, and this much more. */
const MARGIN_MS: Waits = { expect: 150, action: 200, navigation: 1_000, test: 3_000 };
/** Beyond its tests' waits, a worker may need this long to start and to clean up. */
const WORKER_MARGIN_MS = 30_000;
const FULL_PATIENCE = 20;
const MIN_HIT_LIMIT = 100_000;

export function createTrials(
  { channel, ask, rebuild }: TrialRunner,
  all: RunnableTest[],
  { took, mostHits }: Learned,
): (trial: MutantTrial) => Promise<TrialResult> {
  const setups = groupBy(
    all.filter(({ isSetup }) => isSetup),
    ({ batch }) => [batch],
  );
  /** The mutant that each stage last ran with, or '' for none. A stage that is missing must run again. */
  const ranWith = new Map<SharedStage, string>(STAGES.map((stage) => [stage, '']));
  /** The latest passing control of each test shows how slow the machine is now. */
  const tookLately = new Map<string, Waits>();
  let isExecutedAtStart = false;

  function waitsFor(tests: RunnableTest[], patience: number): Waits {
    // A first try goes by the latest measure alone, since a failure that is too early is never confirmed.
    const measuresOf = ({ id }: RunnableTest): Waits[] =>
      [tookLately.get(id) ?? [], took.get(id) ?? []].flat().slice(0, patience);
    const measures = tests.flatMap(measuresOf);
    const waitFor = (kind: keyof Waits): number =>
      Math.ceil(patience * (2 * Math.max(0, ...measures.map((each) => each[kind])) + MARGIN_MS[kind]));
    return {
      expect: waitFor('expect'),
      action: waitFor('action'),
      navigation: waitFor('navigation'),
      test: waitFor('test'),
    };
  }

  async function run(tests: RunnableTest[], mutant?: string, patience?: number): Promise<TrialResult> {
    const waits = waitsFor(tests, patience ?? FULL_PATIENCE);
    switchTo(mutant, patience ? waits : undefined);
    const limitMs = Math.min(tests.length * waits.test + WORKER_MARGIN_MS, 2 ** 31 - 1);
    if (tests.length === 0) return resultOf(tests, mutant, true);
    const { isComplete, isServerDown } = await ask({ run: tests.map(({ id }) => id), limitMs });
    if (isServerDown) ranWith.delete('server');
    return resultOf(tests, mutant, isComplete);
  }

  function switchTo(mutant?: string, waits?: Waits): void {
    channel.set({ mutant, waits, hitLimit: mutant ? Math.max(MIN_HIT_LIMIT, 200 * mostHits) : undefined });
  }

  function resultOf(tests: RunnableTest[], mutant: string | undefined, isComplete: boolean): TrialResult {
    const log = channel.take();
    const has = (key = ''): boolean => log.some((entry) => 'hits' in entry && key in entry.hits);
    const ends = new Map(log.flatMap((entry) => ('ended' in entry ? [[entry.ended, entry]] : [])));
    if (!mutant) for (const [id, end] of ends) if (!end.hasFailed) tookLately.set(id, end.took);
    const cutShort = isComplete ? undefined : (tests.find(({ id }) => !ends.has(id)) ?? tests[0]);
    const failed = tests.find(({ id }) => ends.get(id)?.hasFailed) ?? cutShort;
    return { failed, wasExecuted: has(mutant), isEndless: has('endless') };
  }

  async function* runStage(stage: SharedStage, tests: RunnableTest[], mutant?: string): AsyncGenerator<TrialResult> {
    switchTo(mutant);
    if (stage === 'setup') for (const batch of setups.values()) yield run(batch, mutant);
    else yield resultOf(tests, mutant, await (stage === 'build' ? rebuild() : restart(stage)));
  }

  async function restart(stage: 'server' | 'tests'): Promise<boolean> {
    return (await ask({ restart: stage })).isComplete;
  }

  return async ({ tests, mutant, stages, renew = [], patience }) => {
    for (const stage of renew) ranWith.delete(stage);
    if (![...ranWith.values()].includes(mutant ?? '')) isExecutedAtStart = false;
    for (const stage of STAGES) {
      const wanted = stages?.has(stage) ? mutant : undefined;
      if (ranWith.get(stage) === (wanted ?? '')) continue;
      ranWith.delete(stage);
      // A server serves its build, and may forget what the setup tests did.
      if (stage === 'build') ranWith.delete('server');
      if (stage === 'server') ranWith.delete('setup');
      for await (const result of runStage(stage, tests, stages && mutant)) {
        isExecutedAtStart ||= result.wasExecuted;
        if (result.failed) return { ...result, wasExecuted: isExecutedAtStart };
      }
      ranWith.set(stage, wanted ?? '');
    }
    const result = await run(tests, mutant, patience);
    // What was loaded on demand stays loaded, for the tests that follow.
    isExecutedAtStart ||= stages !== undefined && result.wasExecuted;
    return { ...result, wasExecuted: result.wasExecuted || (stages !== undefined && isExecutedAtStart) };
  };
}
