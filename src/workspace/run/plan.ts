import type { Evidence } from '../../model/evidence.js';
import type { Inventory, Leaf } from '../../model/inventory.js';
import type { Problem } from '../../model/problem.js';
import { owedProjects, supportOf, supportProjects } from '../../model/projects.js';
import type { Project } from '../../project/project.js';
import { diskTree } from '../../scope/source-tree.js';
import type { RunOrders } from '../inside/protocol.js';
import type { ActivationPlan } from '../scaffolds/activation.js';

export interface TestResults {
  /** With the paths, positions and hashes of the inventory. */
  evidence: Evidence[];
  /** Why tests did not run: a build that failed, or a scaffold that cannot be activated. */
  problems: Problem[];
  notes: string[];
}

export interface TestRequest {
  /** Of the version shown, wherever it was read. */
  inventory: Inventory;
  /** Exactly these run, after the tests of their setup projects. */
  leaves: Leaf[];
  /** Takes their skips off, and runs each whatever became of those before it. */
  asRed?: boolean;
  /** Starts them in the order given. The results are then under project ids that the config lacks. */
  inOrder?: boolean;
  /** How often a test that fails is tried again. Default: never. */
  retries?: number;
  /** Ids of the only projects to run them in. */
  projects?: string[];
  /** Where what the tests and their servers print goes. Default: nowhere. */
  output?: NodeJS.WritableStream;
}

/** What a run in a copy runs. */
export interface RunPlan extends Pick<TestRequest, 'inventory' | 'asRed' | 'inOrder' | 'retries'> {
  activation: ActivationPlan;
  /** Ids of the projects that run the chosen tests. */
  projects: Set<string>;
  /** The tests of their setup and teardown projects. */
  support: Leaf[];
  mutants?: RunOrders['mutants'];
}

function unedited(leaves: Leaf[]): ActivationPlan {
  const activated = leaves.map((leaf) => ({ leaf, grepText: leaf.grepText }));
  return { activated, texts: new Map(), marked: new Set(), sharing: new Set(), refused: [], dissolvesSerial: false };
}

/** Plans for those of the chosen tests that an owed project runs. */
export async function planRun(project: Project, request: TestRequest): Promise<RunPlan> {
  const { inventory, leaves: chosen, projects: named, asRed, inOrder, retries } = request;
  const { rules, leaves } = inventory;
  const [owed, setups] = [owedProjects(rules, [], named), supportProjects(rules)];
  const wanted = new Set(chosen.flatMap(({ projects }) => projects));
  const projects = new Set(
    rules.projects.map(({ id }) => id).filter((id) => wanted.has(id) && owed.has(id) && !setups.has(id)),
  );
  const runBy = (ids: Set<string>, all: Leaf[]): Leaf[] =>
    all.filter((leaf) => leaf.projects.some((id) => ids.has(id)));
  const support = runBy(supportOf(projects, rules), leaves);
  const scaffolds = runBy(projects, chosen);
  const plan = { inventory, projects, support, asRed, inOrder, retries };
  if (!asRed) return { ...plan, activation: unedited(scaffolds) };
  const { planActivation } = await import('../scaffolds/activation.js');
  const place = { tree: diskTree, projectRoot: project.root, configDir: project.config.dir, rules };
  return { ...plan, activation: planActivation({ ...place, scaffolds, support }) };
}
