import path from 'node:path';
import type { Evidence, Run } from '../../model/evidence.js';
import type { Leaf } from '../../model/inventory.js';
import { relativePath } from '../../model/paths.js';
import { rebaseRun } from '../../model/rebase.js';
import { watchSource } from '../changes.js';
import { record } from '../record.js';
import type { ActivationPlan } from '../scaffolds/activation.js';
import type { Workspace } from '../workspace.js';
import { inLoadOrder, placeLoadErrors } from './load-errors.js';
import type { RunPlan } from './plan.js';
import { selectionOf } from './selection.js';
import { type Staging, stage } from './staging.js';

/** Paths are from the project root. */
export interface RawResult {
  /** The last run, as it was recorded. */
  evidence?: Evidence;
  /** Those of earlier runs are included. */
  errors: Run['errors'];
  /** The source files that the run changed. */
  changed: string[];
}

type Activated = ActivationPlan['activated'];

/** No test stops the rest, and no snapshot is written. */
const FLAGS = ['--max-failures=0', '--update-snapshots=none', '--pass-with-no-tests'];

async function runOnce(
  { project, scratch }: Workspace,
  staging: Staging,
  { inventory, projects, inOrder, retries = 0 }: RunPlan,
  activated: Activated,
  output?: NodeJS.WritableStream,
): Promise<Evidence | undefined> {
  const { rules } = inventory;
  const ids = new Set([...projects].filter((id) => activated.some(({ leaf }) => leaf.projects.includes(id))));
  const names = rules.projects.filter(({ id }) => ids.has(id)).map(({ name }) => name);
  // Playwright selects by name, and names may repeat.
  const named = new Set(rules.projects.filter(({ name }) => names.includes(name)).map(({ id }) => id));
  const cache = path.join(scratch, 'cache');
  const env = {
    ...project.env,
    ...staging.select(selectionOf(activated, named, inventory, project.root, inOrder)),
    PLAYWRIGHT_TRANSFORM_CACHE_DIR: cache,
    PWTEST_CACHE_DIR: cache,
    LEAFPROOF_OUTPUT_DIR: path.join(scratch, 'evidence'),
    LEAFPROOF_ALLOW_DYNAMIC: '0',
  };
  const args = [...FLAGS, `--retries=${retries}`, ...names.map((name) => `--project=${name}`)];
  return (await record({ ...project, config: staging.config, env, allowDynamic: false }, args, output))[0];
}

/** Playwright says only that a server exited or timed out. Its own output says why. */
function withStartOutput([first, ...rest]: Run['errors'], printed: string): Run['errors'] {
  return first ? [{ ...first, message: `${first.message}\n\n${printed}`.trim() }, ...rest] : [];
}

/** Runs the plan. One file that fails to load stops them all, so the rest then run again. */
export async function execute(workspace: Workspace, plan: RunPlan, output?: NodeJS.WritableStream): Promise<RawResult> {
  const { inventory, activation, projects, support } = plan;
  const order = [...projects, ...inventory.rules.projects.map(({ id }) => id)];
  const leavesOf = (activated: Activated): Leaf[] => [...activated.map(({ leaf }) => leaf), ...support];
  const staging = stage(workspace, plan, inLoadOrder(leavesOf(activation.activated), order));
  const sourceChanges = await watchSource(workspace.tree);
  let errors: Run['errors'] = [];
  const finish = async (evidence: Evidence | undefined, outputs: string[]): Promise<RawResult> => {
    const changed = await sourceChanges(outputs.map((each) => path.resolve(staging.config.dir, each)));
    staging.undo();
    return { evidence, errors, changed: changed.map((file) => relativePath(workspace.project.root, file)) };
  };

  for (let { activated } = activation; ; ) {
    const evidence = await runOnce(workspace, staging, plan, activated, output);
    if (!evidence || !('rules' in evidence)) return finish(evidence, []);
    const own = rebaseRun(evidence, inventory.configDir).errors;
    const loaded = staging.loaded();
    if (!loaded || evidence.executions.length > 0) {
      errors = errors.concat(loaded ? own : withStartOutput(own, workspace.shownOutput(staging.startOutput())));
      return finish(evidence, evidence.outputs);
    }
    const leaves = leavesOf(activated);
    const placed = placeLoadErrors(own, inLoadOrder(leaves, order), loaded, leaves);
    errors = errors.concat(placed);
    const broken = new Set(placed.map(({ at }) => at?.file));
    const rest = activated.filter(({ leaf }) => !broken.has(leaf.file));
    if (rest.length === 0 || rest.length === activated.length || support.some(({ file }) => broken.has(file)))
      return finish(evidence, evidence.outputs);
    activated = rest;
  }
}
