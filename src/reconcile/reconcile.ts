import type { Evidence } from '../model/evidence.js';
import type { Inventory, Leaf } from '../model/inventory.js';
import { atConfig } from '../model/problem.js';
import { supportProjects } from '../model/projects.js';
import type { Verdict } from '../model/verdict.js';
import type { Facts } from './facts.js';
import type { Gaps } from './lanes/coverage.js';
import { commitConflict, mergeAccounts, mergeProblems } from './lanes/merge.js';
import type { Account } from './ledger.js';
import { rowOf } from './matrix.js';
import { type Examined, examine, type Part } from './part.js';
import type { Policy } from './policy.js';
import { absenceExplainer } from './rules/absence.js';
import { traceCriteria } from './rules/criteria.js';
import { judgePassing, type LeafContext } from './rules/passing.js';
import { judgeRed, redScaffolds } from './rules/red.js';
import { uncollectedFiles } from './rules/source-gaps.js';
import { scaffoldsOf, withOnly } from './scaffolds.js';
import { verdictOf } from './verdict.js';

function narrowingNotes(parts: Examined[]): string[] {
  const listed = new Set(
    parts.flatMap(({ inventory }) => inventory.leaves.filter((leaf) => leaf.listed).map(({ file }) => file)),
  );
  const projectNote = ({ inventory, owed, projects, lane }: Examined): string | false => {
    const notOwed = inventory.rules.projects.filter(({ id }) => !owed.has(id)).map(({ id }) => id);
    const why = projects ? '' : ' (default: false)';
    return lane === undefined && notOwed.length > 0 && `Projects not owed${why}: ${notOwed.join(', ')}.`;
  };
  return [
    ...parts.map(projectNote),
    listed.size > 0 && `Tests taken from Playwright's listing, not from the source: ${[...listed].join(', ')}.`,
  ].filter((note) => note !== false);
}

function contextOf(parts: Examined[]): LeafContext {
  const explainers = new Map(parts.map((part) => [part.lane, absenceExplainer(part.whole, part.admission)]));
  return {
    explainAbsence: (leaf, slot) => explainers.get(slot.lane)?.(leaf, slot) ?? { cause: 'no run was recorded' },
    supportProjects: new Set(parts.flatMap(({ inventory }) => [...supportProjects(inventory.rules)])),
  };
}

/** Lanes that overlap owe the same project and repetition twice. */
function executionsIn({ slots }: Account): number {
  const ran = slots.filter(({ executions }) => executions.length > 0);
  return new Set(ran.map(({ project, repetition }) => `${repetition} ${project}`)).size;
}

export interface Suite {
  parts: Part[];
  /** Lanes that are not owed. Their results can only excuse a conditional skip. */
  others: Part[];
  gaps: Gaps;
  /** The inventory whose config bears the findings about the whole check. */
  main: Inventory;
}

/** Judges each test once, over every part that owes it. */
export function reconcileSuite({ parts: given, others, gaps, main }: Suite, policy: Policy): Facts {
  const isRed = policy.mode === 'red';
  const isPartial = isRed || policy.only !== undefined;
  const isChosen = policy.only ?? (() => true);
  const chosen = new Set<Leaf>();
  const parts = given.map((part) => {
    if (!isPartial) return examine(part, policy);
    const own = (isRed ? scaffoldsOf(part.inventory, policy.active) : part.inventory.leaves).filter(isChosen);
    for (const leaf of own) chosen.add(leaf);
    return examine({ ...part, inventory: withOnly(part.inventory, new Set(own)) }, policy);
  });
  const witnesses = others
    .map((part) => examine(part, policy))
    .filter((other) => !commitConflict([...parts, other]))
    .flatMap(({ admission }) => admission.runs.flatMap(({ executions }) => executions));
  const accounts = [
    ...mergeAccounts(parts, [...parts.flatMap(({ aside }) => aside), ...witnesses]),
    ...gaps.leaves.filter(isChosen).map((leaf) => ({ leaf, slots: [], elsewhere: [] })),
  ];
  const context = contextOf(parts);
  const judgements = accounts.map((account) =>
    (isRed && chosen.has(account.leaf) ? judgeRed : judgePassing)(account, context),
  );
  const subjects = judgements.filter(({ leaf }) => (isRed ? chosen.has(leaf) : isChosen(leaf)));
  const trace = policy.story && traceCriteria(policy.story, subjects);

  const causes = new Set(judgements.map(({ problems }) => problems[0]?.cause));
  const problems = mergeProblems(
    parts.map(({ admission, problems, lostShards }) => [
      // With no scaffold, nothing was run, and the lack of evidence is no news.
      ...(isRed && chosen.size === 0 ? [] : admission.problems),
      ...problems,
      // A lost shard is one message: it gets a finding of its own only where no test's finding names it.
      ...(lostShards && !causes.has(lostShards.cause) ? [lostShards] : []),
    ]),
  ).concat(commitConflict(parts) ?? [], gaps.problems, trace?.problems ?? []);

  return {
    problems,
    testProblems: judgements.map((leaf) => leaf.problems),
    paths: main.paths,
    ifNothingPassed: subjects.some(({ passed }) => passed)
      ? undefined
      : { kind: isRed ? 'no-scaffolds' : 'no-tests', ...atConfig(main) },
    counts: {
      owed: subjects.length,
      proven: subjects.filter(({ proven }) => proven).length,
      executions: accounts.reduce((sum, account) => sum + executionsIn(account), 0),
    },
    tests: accounts.map((account, index) => rowOf(account, judgements[index]?.redOn !== undefined)),
    ...(isRed && { scaffolds: redScaffolds(subjects) }),
    ...(trace && { criteria: trace.criteria }),
    excluded: gaps.excluded,
    notes: narrowingNotes(parts),
  };
}

/** Compares what the source owes with what the runs recorded. Pure: it reads no disk, clock or process. */
export function reconcile(inventory: Inventory, evidence: Evidence[], policy: Policy = {}): Verdict {
  return verdictOf(factsOf(inventory, evidence, policy), policy);
}

/** The first half of `reconcile`, for a check that has more facts to add. */
export function factsOf(inventory: Inventory, evidence: Evidence[], policy: Policy = {}): Facts {
  const part = { inventory, whole: inventory, evidence, projects: policy.projects };
  const gaps = { leaves: [], problems: uncollectedFiles(inventory.uncollected), excluded: inventory.excluded };
  return reconcileSuite({ parts: [part], others: [], gaps, main: inventory }, policy);
}
