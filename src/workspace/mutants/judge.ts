// Decides which tests to run for each mutant, and when a failure is the mutant's doing.
import { groupBy } from '../../model/collections.js';
import type { Mutant } from '../../model/mutants.js';
import type { RunnableTest } from '../inside/mutants/protocol.js';
import type { Learned, MutantReach, SharedStage } from './reach.js';
import type { MutantTrial, TrialResult } from './trials.js';

export interface MutantJudgement {
  noticedBy?: RunnableTest;
  ranBy: RunnableTest[];
  reason?: string;
}

/** Tests that must run together, and what they have shown so far. */
interface TestGroup {
  tests: RunnableTest[];
  cost: number;
  noticed: Mutant[];
  misses: number;
  /** It has passed twice in a row without a mutant. */
  isSteady?: boolean;
  /** It has both passed and failed on the same code. */
  isFlaky?: boolean;
}

type GroupResult = Omit<MutantJudgement, 'ranBy'> & { wasExecuted: boolean; isInDoubt?: boolean };

/** How often a flaky test must pass without the mutant and then fail with it. */
const FLAKY_ROUNDS = 5;
const FRESH: SharedStage[] = ['server', 'tests', 'setup'];
const NEAR_LINES = 5;
const ENDLESS = 'it made a loop endless';
const UNRELIABLE = 'a test that reaches it failed, but also fails without it when run again';

export class Judge {
  private readonly groups: TestGroup[];

  constructor(
    private readonly run: (trial: MutantTrial) => Promise<TrialResult>,
    private readonly tests: RunnableTest[],
    private readonly learned: Learned,
  ) {
    const chosen = tests.filter(({ isSetup }) => !isSetup);
    this.groups = [...groupBy(chosen, ({ group }) => [group]).values()].map((members) => {
      const cost = members.reduce((sum, { id }) => sum + (learned.took.get(id)?.test ?? 0), 1);
      return { tests: members, cost, noticed: [], misses: 0 };
    });
  }

  /** Mutants that need a restart come last, since every other one can use what is already running. */
  async judgeAll(mutants: Mutant[], onJudged: (mutant: Mutant, judgement: MutantJudgement) => void): Promise<void> {
    const later: [Mutant, MutantReach, Set<SharedStage>][] = [];
    const testCount = ({ id }: Mutant): number => this.learned.reach.get(id)?.tests.size ?? 0;
    // The cheap ones show which tests notice most, before the dear ones need to know.
    for (const mutant of mutants.toSorted((a, b) => testCount(a) - testCount(b))) {
      const reach = this.learned.reach.get(mutant.id);
      if (!reach) continue;
      const stages = new Set(reach.stages);
      // A page that disagrees with the HTML that it was sent can fail for that reason alone.
      const isSplit = stages.has('build') || (stages.has('server') && reach.sides.has('browser'));
      const first = isSplit ? undefined : await this.judge(mutant, reach);
      // Code that a test did not execute again runs only once, as a module that is loaded on demand does.
      if (first?.wasMissed && reach.sides.has('server')) stages.add('server');
      if (first?.wasMissed && reach.sides.has('tests')) stages.add('tests');
      if (first && (first.noticedBy || stages.size === 0)) onJudged(mutant, first);
      else later.push([mutant, reach, stages]);
    }
    for (const [mutant, reach, stages] of later) onJudged(mutant, await this.judge(mutant, reach, stages));
  }

  /** Those that reach it first, and among them the most likely to notice for their cost. */
  private groupsFor(mutant: Mutant, reach: MutantReach, withAll: boolean): TestGroup[] {
    const reaches = ({ tests }: TestGroup): boolean => tests.some(({ id }) => reach.tests.has(id));
    const promise = ({ noticed, misses, cost }: TestGroup): number => {
      const inFile = noticed.filter(({ file }) => file === mutant.file);
      const near = inFile.filter(({ line }) => Math.abs(line - mutant.line) <= NEAR_LINES);
      return (1 + inFile.length + 3 * near.length) / (2 + noticed.length + misses) / cost;
    };
    const groups = this.groups.filter((group) => withAll || reaches(group));
    return groups.sort((a, b) => Number(reaches(b)) - Number(reaches(a)) || promise(b) - promise(a));
  }

  private async judge(
    mutant: Mutant,
    reach: MutantReach,
    stages?: Set<SharedStage>,
  ): Promise<MutantJudgement & { wasMissed?: boolean }> {
    const ranBy: RunnableTest[] = [];
    let reason: string | undefined;
    let wasMissed = false;
    const groups = this.groupsFor(mutant, reach, stages !== undefined);
    // A test may pass only because the server still holds what it wrote before, so it gets a new server in the end.
    const writers = groups.filter(({ tests }) => tests.some(({ id }) => this.learned.writers.has(id)));
    for (const [index, group] of [...groups, ...(stages?.has('server') ? [] : writers)].entries()) {
      const trial = { tests: group.tests, mutant: mutant.id, stages };
      const renew: SharedStage[] = index === groups.length ? ['server'] : [];
      let finding = await this.confirmed(group, { ...trial, renew, patience: 1 });
      if (finding.isInDoubt) finding = await this.confirmed(group, { ...trial, renew: FRESH });
      if (finding.isInDoubt) finding = await this.afterItsFile(group, trial);
      if (finding.noticedBy) {
        group.noticed.push(mutant);
        return { noticedBy: finding.noticedBy, ranBy, reason: finding.reason };
      }
      group.misses++;
      wasMissed ||= !finding.wasExecuted;
      if (finding.isInDoubt) reason = UNRELIABLE;
      else if (finding.wasExecuted) ranBy.push(...group.tests.filter(({ id }) => stages || reach.tests.has(id)));
    }
    return { ranBy, reason, wasMissed };
  }

  /** A test that fails alone may rest on those before it in its file, or else is flaky. */
  private afterItsFile(group: TestGroup, trial: MutantTrial): Promise<GroupResult> {
    const last = group.tests.at(-1) as RunnableTest;
    const tests = this.tests.slice(0, this.tests.indexOf(last) + 1).filter(({ batch }) => batch === last.batch);
    group.isFlaky ||= tests.length === group.tests.length;
    return this.confirmed(group, { ...trial, tests, renew: FRESH });
  }

  /**
   * A failure counts once the tests have passed without the mutant, and then failed with it again and with longer
   * waits. If they fail without it, the cause may be a short wait or something left behind, and it is in doubt.
   */
  private async confirmed(group: TestGroup, trial: MutantTrial): Promise<GroupResult> {
    const patient = { ...trial, patience: trial.patience && 2 * trial.patience };
    let result = await this.run(trial);
    for (let round = 0; ; round++) {
      const { failed, wasExecuted, isEndless } = result;
      if (isEndless && wasExecuted) return { wasExecuted, noticedBy: failed ?? trial.tests[0], reason: ENDLESS };
      if (!failed) {
        group.isFlaky ||= round > 0;
        return { wasExecuted };
      }
      if (!wasExecuted) return { wasExecuted, isInDoubt: true };
      if (round >= (group.isFlaky ? FLAKY_ROUNDS : 1)) return { wasExecuted, noticedBy: failed };
      for (let controls = group.isSteady ? 1 : 2; controls > 0; controls--)
        if ((await this.run({ ...patient, mutant: undefined })).failed) return { wasExecuted, isInDoubt: true };
      group.isSteady = true;
      result = await this.run(patient);
    }
  }
}
