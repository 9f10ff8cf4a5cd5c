import type { Execution } from '../../model/evidence.js';
import type { Inventory, Leaf } from '../../model/inventory.js';
import { matchingProjectIds } from '../../model/lane-selection.js';
import { leafKey } from '../../model/leaf.js';
import { atConfig, type Problem } from '../../model/problem.js';
import { owedProjects } from '../../model/projects.js';
import { type Admission, admit } from '../admit.js';
import { type Account, buildLedger } from '../ledger.js';
import type { Policy } from '../policy.js';
import { missingShards } from '../rules/absence.js';
import { runErrors } from '../rules/run-errors.js';
import { unresolvedFiles } from '../rules/source-gaps.js';
import { unexplainedResults } from '../rules/unexplained.js';
import { scaffoldsOf, withOnly } from '../scaffolds.js';
import { type LanePlan, projectsIn } from './plan.js';

export interface ExaminedLane extends LanePlan {
  admission: Admission;
  /** Ids of the projects that it owes. */
  owed: Set<string>;
  /** The tests that a red check or `only` picked. The others in `inventory` are their setup and teardown. */
  picked?: Leaf[];
  accounts: Account[];
  /** Results that the source explains, and that this lane does not owe. */
  notOwed: Execution[];
  /** All but those of the evidence and of the owed tests. */
  problems: Problem[];
  lostShards?: Problem;
}

function pickedLeaves(inventory: Inventory, { mode, active, only }: Policy): Leaf[] | undefined {
  if (mode !== 'red') return only && inventory.leaves.filter(only);
  // Whoever made a red run may have taken the skips out of the source itself.
  const scaffolds = scaffoldsOf(inventory, active ?? scaffoldsOf(inventory).length === 0);
  return only ? scaffolds.filter(only) : scaffolds;
}

/** The projects of each test, and of each file whose tests cannot be listed. */
function projectsByKey({ leaves, unresolved }: Inventory): Map<string, string[]> {
  return new Map([
    ...leaves.map((leaf) => [leafKey(leaf), leaf.projects] as const),
    ...unresolved.map(({ file, projects }) => [file, projects] as const),
  ]);
}

/** Tells the results that `whole` declares and `selected` leaves out. */
function notOwedCheck(whole: Inventory, selected: Inventory): (execution: Execution) => boolean {
  if (selected === whole) return () => false;
  const [declared, owed] = [projectsByKey(whole), projectsByKey(selected)];
  return (execution) => {
    const test = leafKey(execution);
    const key = declared.has(test) ? test : execution.file;
    return Boolean(declared.get(key)?.includes(execution.project)) && !owed.get(key)?.includes(execution.project);
  };
}

/** `undefined` leaves it to the config and the runs. */
function projectsAskedOf({ name, inventory }: LanePlan, { projects }: Policy): string[] | undefined {
  if (name) return projectsIn(inventory);
  return projects?.length ? matchingProjectIds(projects, inventory.rules) : undefined;
}

/** Lays one lane's results beside what it owes. */
export function examineLane(plan: LanePlan, policy: Policy): ExaminedLane {
  const { name: lane, whole, evidence } = plan;
  const picked = pickedLeaves(plan.inventory, policy);
  const inventory = picked ? withOnly(plan.inventory, new Set(picked)) : plan.inventory;
  const config = atConfig(inventory);
  const admission = admit(inventory, evidence, policy, lane);
  const { runs } = admission;
  const owed = owedProjects(inventory.rules, runs, projectsAskedOf(plan, policy));
  const isNotOwed = notOwedCheck(whole, inventory);
  const { accounts, unexplained, notOwed } = buildLedger(inventory, runs, owed, lane, isNotOwed);
  const problems = [
    ...runErrors(runs, config),
    ...unresolvedFiles(inventory, runs, owed),
    ...unexplainedResults(unexplained, accounts),
  ];
  const isSharded = admission.problems.length === 0 && runs.every(({ selection }) => selection.shard);
  const cause = isSharded ? missingShards(runs) : undefined;
  const lostShards: Problem | undefined = cause ? { kind: 'missing-shard', ...config, cause } : undefined;
  return { ...plan, inventory, admission, owed, picked, accounts, notOwed, problems, lostShards };
}
