import type { Inventory, Leaf } from '../../model/inventory.js';
import { owedProjects, supportOf, supportProjects } from '../../model/projects.js';
import type { ActivationPlan } from '../scaffolds/activation.js';

/** What a run in a copy runs. */
export interface RunPlan {
  inventory: Inventory;
  activation: ActivationPlan;
  /** Ids of the projects that run the chosen tests. */
  projects: Set<string>;
  /** The tests of their setup and teardown projects. */
  support: Leaf[];
}

/** Plans for those of `chosen` that an owed project runs. `named` are the ids of the only projects that are owed. */
export function planRun(
  inventory: Inventory,
  chosen: Leaf[],
  activate: (leaves: Leaf[], support: Leaf[]) => ActivationPlan,
  named?: string[],
): RunPlan {
  const { rules, leaves } = inventory;
  const [owed, setups] = [owedProjects(rules, [], named), supportProjects(rules)];
  const wanted = new Set(chosen.flatMap(({ projects }) => projects));
  const projects = new Set(
    rules.projects.map(({ id }) => id).filter((id) => wanted.has(id) && owed.has(id) && !setups.has(id)),
  );
  const runBy = (ids: Set<string>, all: Leaf[]): Leaf[] =>
    all.filter((leaf) => leaf.projects.some((id) => ids.has(id)));
  const support = runBy(supportOf(projects, rules), leaves);
  return { inventory, projects, support, activation: activate(runBy(projects, chosen), support) };
}
