import type { Evidence } from '../model/evidence.js';
import type { Inventory } from '../model/inventory.js';
import { leafKey } from '../model/leaf.js';
import { owedProjects, supportProjects } from '../model/projects.js';
import type { Verdict } from '../model/verdict.js';
import { admit } from './admit.js';
import { buildLedger } from './ledger.js';
import { rowOf } from './matrix.js';
import type { Policy } from './policy.js';
import { atConfig, type Problem } from './problem.js';
import { absenceExplainer } from './rules/absence.js';
import { traceCriteria } from './rules/criteria.js';
import { judgePassing } from './rules/passing.js';
import { judgeRed, redScaffolds } from './rules/red.js';
import { runErrors } from './rules/run-errors.js';
import { missingShards } from './rules/shards.js';
import { sourceGaps } from './rules/source-gaps.js';
import { unexplainedResults } from './rules/unexplained.js';
import { scaffoldsOf, withOnly } from './scaffolds.js';
import { verdictOf } from './verdict.js';

function narrowingNotes(inventory: Inventory, policy: Policy, owed: Set<string>): string[] {
  const notOwed = inventory.rules.projects.filter(({ id }) => !owed.has(id)).map(({ id }) => id);
  const listed = new Set(inventory.leaves.filter((leaf) => leaf.listed).map(({ file }) => file));
  return [
    inventory.paths.length > 0 && `Only tests in ${inventory.paths.join(', ')} were owed.`,
    notOwed.length > 0 && `Projects not owed${policy.projects ? '' : ' (default: false)'}: ${notOwed.join(', ')}.`,
    listed.size > 0 && `Tests taken from Playwright's listing, not from the source: ${[...listed].join(', ')}.`,
  ].filter((note) => note !== false);
}

/** Compares what the source owes with what the runs recorded. Pure: it reads no disk, clock or process. */
export function reconcile(source: Inventory, evidence: Evidence[], policy: Policy = {}): Verdict {
  const isRed = policy.mode === 'red';
  const chosen = new Set(
    (isRed ? scaffoldsOf(source, policy.active) : source.leaves).filter(policy.only ?? (() => true)),
  );
  const isPartial = isRed || policy.only !== undefined;
  const inventory = isPartial ? withOnly(source, chosen) : source;
  const config = atConfig(inventory);
  const admission = admit(inventory, evidence, policy);
  const { runs } = admission;
  const owed = owedProjects(inventory.rules, runs, policy.projects);
  const { accounts, unexplained } = buildLedger(inventory, runs, owed);
  const context = {
    explainAbsence: absenceExplainer(inventory, admission),
    supportProjects: supportProjects(inventory.rules),
  };
  const judgements = accounts.map((account) =>
    (isRed && chosen.has(account.leaf) ? judgeRed : judgePassing)(account, context),
  );
  const subjects = judgements.filter(({ leaf }) => !isPartial || chosen.has(leaf));
  const trace = policy.story && traceCriteria(policy.story, subjects);
  // A test that the source declares is explained, whether or not this check asks for it.
  const declared = new Set(isPartial ? source.leaves.filter((leaf) => !chosen.has(leaf)).map(leafKey) : []);

  const problems: Problem[] = [
    // With no scaffold, nothing was run, and the lack of evidence is no news.
    ...(isRed && chosen.size === 0 ? [] : admission.problems),
    ...runErrors(runs, config),
    ...sourceGaps(inventory, runs, owed),
    ...unexplainedResults(unexplained.filter((execution) => !declared.has(leafKey(execution)))),
    ...(trace?.problems ?? []),
  ];
  // A lost shard is one message: it gets a finding of its own only where no test's finding names it.
  const shards =
    admission.problems.length === 0 && runs.every(({ selection }) => selection.shard) && missingShards(runs);
  if (shards && !judgements.some((leaf) => leaf.problems[0]?.cause === shards))
    problems.push({ kind: 'missing-shard', ...config, cause: shards });

  return verdictOf(
    {
      subjects: [...problems.map((problem) => [problem]), ...judgements.map((leaf) => leaf.problems)],
      ifNothingPassed: subjects.some(({ passed }) => passed)
        ? undefined
        : { kind: isRed ? 'no-scaffolds' : 'no-tests', ...config },
      counts: {
        owed: subjects.length,
        proven: subjects.filter(({ proven }) => proven).length,
        executions: accounts.reduce(
          (sum, { slots }) => sum + slots.filter((slot) => slot.executions.length > 0).length,
          0,
        ),
      },
      tests: accounts.map((account, index) => rowOf(account, judgements[index]?.redOn !== undefined)),
      ...(isRed && { scaffolds: redScaffolds(subjects) }),
      ...(trace && { criteria: trace.criteria }),
      excluded: inventory.excluded,
      notes: narrowingNotes(inventory, policy, owed),
    },
    policy,
  );
}
