import { LeafproofError } from '../model/errors.js';
import type { Execution, Run } from '../model/evidence.js';
import type { Inventory, Leaf } from '../model/inventory.js';
import { identityOf, leafKey } from '../model/leaf.js';
import { withinAny } from '../model/paths.js';

const MAX_OWED = 2_000_000;
const TOO_MANY = 'More than 2,000,000 executions are owed. Lower repeatEach, or name fewer paths or projects.';

/** One leaf in one project and repetition, with what each run recorded for it, oldest first. */
export interface Slot {
  project: string;
  repetition: number;
  lane: string;
  executions: Execution[];
}

export interface Account {
  leaf: Leaf;
  /** What the leaf owes, and any repetitions beyond that which were run. */
  slots: Slot[];
  /** Its results in projects that are not owed. */
  elsewhere: Execution[];
}

interface Ledger {
  accounts: Account[];
  /** Results that match no leaf, or a project that the leaf is not in. */
  unexplained: Execution[];
  /** Results that were left unjudged. */
  notOwed: Execution[];
}

/** The slots of each project lie together and in order, so a test with many repetitions needs no search. */
function owedSlot(
  slots: Slot[],
  { project, repetition }: Execution,
  repeatsIn: (id: string) => number,
): Slot | undefined {
  let start = 0;
  for (let slot = slots[0]; slot && slot.project !== project; slot = slots[start]) start += repeatsIn(slot.project);
  return repetition < repeatsIn(project) ? slots[start + repetition] : undefined;
}

/** Whether the inventory can speak for a result. Outside the named paths, it holds only setup and teardown projects. */
function scopeCheck({ paths, leaves, unresolved }: Inventory): (execution: Execution) => boolean {
  const isInPaths = withinAny(paths);
  const outside = [...leaves, ...unresolved].filter(({ file }) => !isInPaths(file));
  const owedOutside = new Set(outside.flatMap(({ projects }) => projects));
  return ({ file, project }) => isInPaths(file) || owedOutside.has(project);
}

/** Counts the executions that a test owes in some projects, and refuses a suite that owes too many. */
function limitCheck(owed: Set<string>, repeatsIn: (id: string) => number): (projects: string[]) => void {
  let total = 0;
  return (projects) => {
    for (const project of projects) if (owed.has(project)) total += repeatsIn(project);
    if (total > MAX_OWED) throw new LeafproofError('config', TOO_MANY);
  };
}

/** Lays each recorded execution beside the leaf that owes it. `isNotOwed` picks the results to leave unjudged. */
export function buildLedger(
  inventory: Inventory,
  runs: Run[],
  owed: Set<string>,
  lane: string,
  isNotOwed: (execution: Execution) => boolean,
): Ledger {
  const repeats = new Map(inventory.rules.projects.map(({ id, repeatEach }) => [id, Math.max(1, repeatEach)]));
  const repeatsIn = (project: string): number => repeats.get(project) ?? 1;
  const reserve = limitCheck(owed, repeatsIn);
  for (const { projects } of inventory.leaves) reserve(projects);
  const slotsIn = (projects: string[]): Slot[] => {
    const slots: Slot[] = [];
    for (const project of projects.filter((id) => owed.has(id)))
      for (let repetition = 0; repetition < repeatsIn(project); repetition++)
        slots.push({ project, repetition, lane, executions: [] });
    return slots;
  };
  const accounts = new Map<string, Account>(
    inventory.leaves.map((leaf) => [leafKey(leaf), { leaf, slots: slotsIn(leaf.projects), elsewhere: [] }]),
  );
  const dynamicFiles = new Set(inventory.unresolved.map(({ file }) => file));
  const isInScope = scopeCheck(inventory);
  // Tests that only their results show, since their file is unresolved.
  const adopted = new Set<Account>();
  // Repetitions past the config's count, as from --repeat-each.
  const beyondOwed = new Map<string, { account: Account; slot: Slot }>();
  const unexplained: Execution[] = [];
  const notOwed: Execution[] = [];

  for (const execution of runs.flatMap((run) => run.executions)) {
    const { file, project, repetition } = execution;
    if (!isInScope(execution)) continue;
    if (isNotOwed(execution)) {
      notOwed.push(execution);
      continue;
    }
    const key = leafKey(execution);
    let account = accounts.get(key);
    // An unresolved file already has its finding. Its results are still judged, in case that finding is waived.
    if (!account && dynamicFiles.has(file)) {
      account = { leaf: { ...identityOf(execution), projects: [], tags: [], listed: true }, slots: [], elsewhere: [] };
      accounts.set(key, account);
      adopted.add(account);
    }
    if (account && adopted.has(account) && !account.leaf.projects.includes(project)) {
      reserve([project]);
      account.leaf.projects.push(project);
      account.slots = account.slots.concat(slotsIn([project]));
    }
    if (!account?.leaf.projects.includes(project)) unexplained.push(execution);
    else if (!owed.has(project)) account.elsewhere.push(execution);
    else {
      const name = (): string => `${key} ${repetition} ${project}`;
      const slot = owedSlot(account.slots, execution, repeatsIn) ?? beyondOwed.get(name())?.slot;
      if (!slot) beyondOwed.set(name(), { account, slot: { project, repetition, lane, executions: [execution] } });
      // Nearly every slot gets one result, and push would reserve room for 17.
      else if (slot.executions.length === 0) slot.executions = [execution];
      else slot.executions.push(execution);
    }
  }
  for (const { account, slot } of beyondOwed.values()) account.slots.push(slot);
  // A leaf in no project at all is a finding; one whose projects are not owed is simply not asked for.
  const asked = [...accounts.values()].filter(({ leaf, slots }) => slots.length > 0 || leaf.projects.length === 0);
  return { accounts: asked, unexplained, notOwed };
}
