import type { Evidence, Execution } from '../model/evidence.js';
import type { Inventory } from '../model/inventory.js';
import { leafKey } from '../model/leaf.js';
import { atConfig, type Problem } from '../model/problem.js';
import type { Verdict } from '../model/verdict.js';
import { judgeAssertions } from './assertions/judge.js';
import { CheckIndex } from './assertions/sites.js';
import { addFacts, type Facts } from './facts.js';
import { type ExaminedLane, examineLane } from './lanes/examine.js';
import { gapsOf } from './lanes/gaps.js';
import { commitConflict, mergeAccounts, mergeProblems } from './lanes/merge.js';
import { type LanePlan, owedLanes, planLanes, projectsIn, type SuiteSource } from './lanes/plan.js';
import type { Account } from './ledger.js';
import { evidenceNotes, laneNotes, narrowingNotes } from './notes.js';
import type { Policy } from './policy.js';
import { absenceExplainer } from './rules/absence.js';
import { traceCriteria } from './rules/criteria.js';
import { type Judgement, judgePassing, type LeafContext } from './rules/passing.js';
import { judgeRed, redScaffolds } from './rules/red.js';
import { rowOf } from './slot-state.js';
import { verdictOf } from './verdict.js';

function contextOf(lanes: ExaminedLane[], plans: LanePlan[], index: CheckIndex): LeafContext {
  const explainers = new Map(lanes.map(({ name, whole, admission }) => [name, absenceExplainer(whole, admission)]));
  return {
    explainAbsence: (leaf, slot) => explainers.get(slot.lane)?.(leaf, slot) ?? { cause: 'no run was recorded' },
    ignoresSnapshots: (project, lane) =>
      plans
        .filter(({ name }) => lane === undefined || name === lane)
        .flatMap(({ whole }) => whole.rules.projects)
        .some(({ id, ignoresSnapshots, updatesSnapshots }) => id === project && ignoresSnapshots && !updatesSnapshots),
    index,
  };
}

/** Lanes that overlap owe the same project and repetition twice. */
function executionsIn({ slots }: Account): number {
  const ran = slots.filter(({ executions }) => executions.length > 0);
  return new Set(ran.map(({ project, repetition }) => `${repetition} ${project}`)).size;
}

/** The results that `judged` do not owe: their own, and those of other lanes on the same commit. */
function resultsNotOwed(judged: ExaminedLane[], plans: LanePlan[], policy: Policy): Execution[] {
  const otherRuns = plans
    .filter(({ name, evidence }) => evidence.length > 0 && !judged.some((lane) => lane.name === name))
    .map((plan) => examineLane(plan, policy))
    .filter((other) => !commitConflict([...judged, other]))
    .flatMap(({ admission }) => admission.runs);
  return [...judged.flatMap(({ notOwed }) => notOwed), ...otherRuns.flatMap(({ executions }) => executions)];
}

/** The problems that belong to no owed test. */
function runProblems(lanes: ExaminedLane[], judgements: Judgement[], needsEvidence: boolean): Problem[] {
  const causesShown = new Set(judgements.map(({ problems }) => problems[0]?.cause));
  const byLane = lanes.map(({ admission, problems, lostShards }) => [
    ...(needsEvidence ? admission.problems : []),
    ...problems,
    // A lost shard gets a finding of its own only if it is no test's cause.
    ...(lostShards && !causesShown.has(lostShards.cause) ? [lostShards] : []),
  ]);
  return mergeProblems(byLane).concat(commitConflict(lanes) ?? []);
}

/** How many tests of the `owed` lanes' configs have no account. Those of other lanes are counted as deferred. */
function countLeftOut(plans: LanePlan[], owed: LanePlan[], accounts: Account[]): number | undefined {
  const keys = new Set(owed.flatMap(({ whole }) => whole.leaves.map(leafKey)));
  const deferred = plans.filter((plan) => !owed.includes(plan)).flatMap(({ inventory }) => inventory.leaves);
  for (const leaf of [...accounts.map((account) => account.leaf), ...deferred]) keys.delete(leafKey(leaf));
  return keys.size || undefined;
}

/** Judges each test once, over every lane that owes it. With `lane`, only that one is owed. */
export function factsOfSuite(suite: SuiteSource, policy: Policy, lane?: string): Facts {
  const narrowing = { lane, projects: policy.projects };
  const plans = planLanes(suite.lanes, policy.projects);
  const owed = owedLanes(plans, narrowing);
  const gaps = gapsOf(plans, suite.defaultInventory, narrowing);
  // A named lane that owes nothing needs no run.
  const lanes = owed
    .filter(({ name, inventory }) => !name || projectsIn(inventory).length > 0)
    .map((plan) => examineLane(plan, policy));

  const isRed = policy.mode === 'red';
  const isWanted = policy.only ?? (() => true);
  const scaffolds = new Set(isRed ? lanes.flatMap(({ picked = [] }) => picked) : []);
  const accounts = [
    ...mergeAccounts(lanes, resultsNotOwed(lanes, plans, policy)),
    ...gaps.leaves.filter(isWanted).map((leaf) => ({ leaf, slots: [], elsewhere: [] })),
  ];
  const context = contextOf(lanes, plans, new CheckIndex(plans.map(({ whole }) => whole)));
  const ofTests = accounts.map((account) =>
    scaffolds.has(account.leaf) ? judgeRed(account, context) : judgePassing(account, context),
  );
  const { judgements, facts: ofAssertions } = isRed
    ? { judgements: ofTests, facts: {} }
    : judgeAssertions(accounts, ofTests, { plans, lanes, policy }, context.index);
  // The rest are setup and teardown tests, which must pass but prove nothing.
  const isCounted = ({ leaf }: Judgement): boolean => (isRed ? scaffolds.has(leaf) : isWanted(leaf));
  const wanted = judgements.filter(isCounted);
  const isNarrowed = isRed || policy.only || policy.projects?.length;
  const trace = policy.story && traceCriteria(policy.story, wanted);

  // With no scaffold, nothing was run, and the lack of evidence is no news.
  const needsEvidence = !isRed || scaffolds.size > 0;
  const nothingPassed: Problem = { kind: isRed ? 'no-scaffolds' : 'no-tests', ...atConfig(owed[0].whole) };
  const facts: Facts = {
    problems: [...runProblems(lanes, judgements, needsEvidence), ...gaps.problems, ...(trace?.problems ?? [])],
    testProblems: judgements.map(({ problems }) => problems),
    ifNothingPassed: wanted.some(({ passed }) => passed) ? undefined : nothingPassed,
    counts: {
      owed: wanted.length,
      proven: wanted.filter(({ proven }) => proven).length,
      executions: accounts.reduce((sum, account) => sum + executionsIn(account), 0),
      leftOut: isNarrowed ? countLeftOut(plans, owed, accounts) : undefined,
      filesLeftOut: owed[0].whole.filesLeftOut,
    },
    tests: judgements.map((judgement, index) => rowOf(accounts[index] as Account, judgement, isCounted(judgement))),
    scaffolds: isRed ? redScaffolds(wanted) : undefined,
    criteria: trace?.criteria,
    excluded: gaps.excluded,
    paths: owed[0].whole.paths,
    notes: narrowingNotes(lanes, policy),
  };
  return addFacts(facts, ofAssertions, laneNotes(plans, narrowing), { notes: evidenceNotes(lanes) });
}

/** The first half of `reconcile`, for a check that has more facts to add. */
export function factsOf(inventory: Inventory, evidence: Evidence[], policy: Policy = {}): Facts {
  return factsOfSuite({ lanes: [{ name: '', lane: {}, whole: inventory, evidence }] }, policy);
}

/**
 * Compares what the source owes with what the runs recorded. Pure: it reads no disk, clock or process.
 * @throws LeafproofError if the policy names a project that the config lacks.
 */
export function reconcile(inventory: Inventory, evidence: Evidence[], policy: Policy = {}): Verdict {
  return verdictOf(factsOf(inventory, evidence, policy), policy);
}
