import type { Evidence } from '../model/evidence.js';
import type { Inventory } from '../model/inventory.js';
import { owedProjects, supportProjects } from '../model/projects.js';
import type { Verdict } from '../model/verdict.js';
import { admit } from './admit.js';
import { buildLedger } from './ledger.js';
import type { Policy } from './policy.js';
import { atConfig, type Problem } from './problem.js';
import { absenceExplainer } from './rules/absence.js';
import { judgePassing } from './rules/passing.js';
import { runErrors } from './rules/run-errors.js';
import { missingShards } from './rules/shards.js';
import { sourceGaps } from './rules/source-gaps.js';
import { unexplainedResults } from './rules/unexplained.js';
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
export function reconcile(inventory: Inventory, evidence: Evidence[], policy: Policy = {}): Verdict {
  const config = atConfig(inventory);
  const admission = admit(inventory, evidence, policy);
  const { runs } = admission;
  const owed = owedProjects(inventory.rules, runs, policy.projects);
  const { accounts, unexplained } = buildLedger(inventory, runs, owed);
  const context = {
    explainAbsence: absenceExplainer(inventory, admission),
    supportProjects: supportProjects(inventory.rules),
  };
  const judgements = accounts.map((account) => judgePassing(account, context));

  const problems: Problem[] = [
    ...admission.problems,
    ...runErrors(runs, config),
    ...sourceGaps(inventory, runs, owed),
    ...unexplainedResults(unexplained),
  ];
  // A lost shard is one message: it gets a finding of its own only where no test's finding names it.
  const shards =
    admission.problems.length === 0 && runs.every(({ selection }) => selection.shard) && missingShards(runs);
  if (shards && !judgements.some((leaf) => leaf.problems[0]?.cause === shards))
    problems.push({ kind: 'missing-shard', ...config, cause: shards });

  return verdictOf(
    {
      subjects: [...problems.map((problem) => [problem]), ...judgements.map((leaf) => leaf.problems)],
      ifNothingPassed: judgements.some(({ passed }) => passed) ? undefined : { kind: 'no-tests', ...config },
      counts: {
        owed: accounts.length,
        proven: judgements.filter(({ proven }) => proven).length,
        executions: accounts.reduce(
          (sum, { slots }) => sum + slots.filter((slot) => slot.executions.length > 0).length,
          0,
        ),
      },
      excluded: inventory.excluded,
      notes: narrowingNotes(inventory, policy, owed),
    },
    policy,
  );
}
