import path from 'node:path';
import type { Evidence, Run } from '../../model/evidence.js';
import type { Leaf } from '../../model/inventory.js';
import { rebaseRun } from '../../model/rebase.js';
import type { Project } from '../../project/project.js';
import { PROOF_FLAGS, record } from '../record.js';
import type { ActivationPlan } from '../scaffolds/activation.js';
import type { Copy } from '../tree/copy.js';
import { inLoadOrder, placeLoadErrors } from './load-errors.js';
import type { CopyPlan } from './plan.js';
import { selectionOf } from './selection.js';
import { stage } from './stage.js';

export interface CopyResult {
  /** The last run, as the copy recorded it. */
  evidence?: Evidence;
  /** With paths from the project root. Those of earlier runs are included. */
  errors: Run['errors'];
  /** Absolute paths in the original. */
  changed: string[];
}

/** Runs the scaffolds in the copy. One file that fails to load stops them all, so the rest then run again. */
export async function runInCopy(
  project: Project,
  copy: Copy,
  { inventory, activation, projects, support }: CopyPlan,
  folder: string,
  output?: NodeJS.WritableStream,
): Promise<CopyResult> {
  const { rules, configDir } = inventory;
  const order = [...projects, ...rules.projects.map(({ id }) => id)];
  const leavesOf = (activated: ActivationPlan['activated']): Leaf[] => [
    ...activated.map(({ leaf }) => leaf),
    ...support,
  ];
  const staged = stage(project, copy, activation, inLoadOrder(leavesOf(activation.activated), order), folder);
  const changes = await copy.watch();
  const root = copy.pathOf(project.root);
  const cache = path.join(folder, 'cache');
  const env = {
    ...copy.envFrom(project.env ?? process.env),
    PWD: root,
    PLAYWRIGHT_TRANSFORM_CACHE_DIR: cache,
    PWTEST_CACHE_DIR: cache,
    LEAFPROOF_OUTPUT_DIR: path.join(folder, 'evidence'),
    LEAFPROOF_ALLOW_DYNAMIC: '0',
  };
  const inCopy = { ...project, root, config: staged.config, env, allowDynamic: false };

  let errors: Run['errors'] = [];
  for (let { activated } = activation; ; ) {
    const ids = new Set([...projects].filter((id) => activated.some(({ leaf }) => leaf.projects.includes(id))));
    const names = rules.projects.filter(({ id }) => ids.has(id)).map(({ name }) => name);
    // Playwright selects by name, and names may repeat.
    const named = new Set(rules.projects.filter(({ name }) => names.includes(name)).map(({ id }) => id));
    staged.select(selectionOf(activated, named, inventory, root));
    const [evidence] = await record(inCopy, [...PROOF_FLAGS, ...names.map((name) => `--project=${name}`)], output);
    if (!evidence || !('rules' in evidence)) return { evidence, errors, changed: await changes([]) };

    const loaded = evidence.executions.length === 0 && staged.loaded();
    const leaves = leavesOf(activated);
    const own = rebaseRun(evidence, configDir).errors;
    const placed = loaded ? placeLoadErrors(own, inLoadOrder(leaves, order), loaded, leaves) : own;
    errors = errors.concat(placed);
    const broken = new Set(loaded ? placed.map(({ at }) => at?.file) : []);
    const rest = activated.filter(({ leaf }) => !broken.has(leaf.file));
    if (rest.length === 0 || rest.length === activated.length || support.some(({ file }) => broken.has(file))) {
      const outputs = evidence.outputs.map((each) => path.resolve(staged.config.dir, each));
      return { evidence, errors, changed: await changes(outputs) };
    }
    activated = rest;
  }
}
