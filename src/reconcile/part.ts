import type { Evidence, Execution } from '../model/evidence.js';
import type { Inventory } from '../model/inventory.js';
import { leafKey } from '../model/leaf.js';
import { atConfig, type Problem } from '../model/problem.js';
import { owedProjects } from '../model/projects.js';
import { type Admission, admit } from './admit.js';
import { type Account, buildLedger } from './ledger.js';
import type { Policy } from './policy.js';
import { runErrors } from './rules/run-errors.js';
import { missingShards } from './rules/shards.js';
import { unresolvedFiles } from './rules/source-gaps.js';
import { unexplainedResults } from './rules/unexplained.js';

/** Something owed under one config, with the evidence offered for it: a lane, or a suite that has none. */
export interface Part {
  lane?: string;
  inventory: Inventory;
  /** What `inventory` was selected from. A result that this declares is explained, though it is not owed. */
  whole: Inventory;
  evidence: Evidence[];
  /** Ids of the only projects that are owed. */
  projects?: string[];
}

export interface Examined extends Part {
  admission: Admission;
  owed: Set<string>;
  accounts: Account[];
  /** Results that the source explains, and that this part does not owe. */
  aside: Execution[];
  /** All but those of the evidence and of the owed tests. */
  problems: Problem[];
  lostShards?: Problem;
}

function asideTest({ inventory, whole }: Part): ((execution: Execution) => boolean) | undefined {
  if (inventory === whole) return undefined;
  const projectsBy = ({ leaves, unresolved }: Inventory): Map<string, string[]> =>
    new Map([
      ...leaves.map((leaf) => [leafKey(leaf), leaf.projects] as const),
      ...unresolved.map(({ file, projects }) => [file, projects] as const),
    ]);
  const [declared, owed] = [projectsBy(whole), projectsBy(inventory)];
  return (execution) => {
    const own = leafKey(execution);
    const key = declared.has(own) ? own : execution.file;
    return Boolean(declared.get(key)?.includes(execution.project)) && !owed.get(key)?.includes(execution.project);
  };
}

/** Lays one part's results beside what it owes. */
export function examine(part: Part, policy: Policy): Examined {
  const { inventory, lane } = part;
  const config = atConfig(inventory);
  const admission = admit(inventory, part.evidence, policy, lane);
  const { runs } = admission;
  const owed = owedProjects(inventory.rules, runs, part.projects);
  const { accounts, unexplained, aside } = buildLedger(inventory, runs, owed, { lane, isAside: asideTest(part) });
  const shards =
    admission.problems.length === 0 && runs.every(({ selection }) => selection.shard) && missingShards(runs);
  return {
    ...part,
    admission,
    owed,
    accounts,
    aside,
    problems: [
      ...runErrors(runs, config),
      ...unresolvedFiles(inventory, runs, owed),
      ...unexplainedResults(unexplained, accounts),
    ],
    ...(shards && { lostShards: { kind: 'missing-shard', ...config, cause: shards } }),
  };
}
