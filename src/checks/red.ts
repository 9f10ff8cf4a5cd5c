import path from 'node:path';
import { withTemporaryFolder } from '../host/temporary.js';
import type { Evidence } from '../model/evidence.js';
import type { Inventory } from '../model/inventory.js';
import { leafKey } from '../model/leaf.js';
import type { Rules } from '../model/rules.js';
import type { Verdict } from '../model/verdict.js';
import { openProject, type Project, playwrightIn } from '../project/project.js';
import { scaffoldsOf } from '../reconcile/scaffolds.js';
import { loadRules } from '../reporter/listing.js';
import { SourceWatch } from '../reporter/source-watch.js';
import { diskTree } from '../scope/source-tree.js';
import { hashText } from '../scope/sources.js';
import { translate } from '../workspace/run/evidence.js';
import { type CopyPlan, planRun } from '../workspace/run/plan.js';
import { runInCopy } from '../workspace/run/run.js';
import type { Activation } from '../workspace/scaffolds/activation.js';
import { withCopy } from '../workspace/tree/copy.js';
import { type JudgeOptions, judgeInventory, projectIdsNamed } from './judge.js';
import { inventoryOf } from './scope.js';

export interface RedOptions extends JudgeOptions {
  /** Judge tests that carry no skip too. */
  active?: boolean;
  /** Where what the tests and their servers print goes. Default: nowhere. */
  output?: NodeJS.WritableStream;
}

async function planOf(project: Project, options: RedOptions, known?: Rules): Promise<CopyPlan> {
  const [inventory, { planActivation }] = await Promise.all([
    inventoryOf(project, known ?? loadRules(playwrightIn(project))),
    import('../workspace/scaffolds/activation.js'),
  ]);
  const { rules } = inventory;
  const named = options.projects?.length ? projectIdsNamed(options.projects, rules) : undefined;
  const chosen = scaffoldsOf(inventory, options.active).filter(options.only ?? (() => true));
  const place = { tree: diskTree, projectRoot: project.root, configDir: project.config.dir, rules };
  return planRun(inventory, chosen, (scaffolds, support) => planActivation({ ...place, scaffolds, support }), named);
}

/** The sources that were edited between being copied and being read. */
function editedWhileCopying({ root }: Project, { sources }: Inventory, rootInCopy: string): string[] {
  return Object.entries(sources).flatMap(([name, hash]) => {
    const copied = diskTree.readText(path.resolve(rootInCopy, name));
    return copied === undefined || hashText(copied) === hash ? [] : [path.resolve(root, name)];
  });
}

/** A scaffold that was left out has a finding for not running; this gives it the real cause. */
function explainRefusals(verdict: Verdict, refused: Activation['refused']): Verdict {
  const reasons = new Map(refused.map(({ leaf, reason }) => [leafKey(leaf), reason]));
  const findings = verdict.findings.map((finding) => {
    const { titlePath } = finding;
    const reason = titlePath && reasons.get(leafKey({ ...finding, titlePath }));
    if (!reason) return finding;
    const cause = `it cannot be activated: ${reason}`;
    const remedy = 'Declare it with test.skip or test.fixme in your own source.';
    return { ...finding, cause, remedy, message: `Scaffold "${titlePath.join(' › ')}" did not run; ${cause}` };
  });
  return { ...verdict, findings };
}

/**
 * Activates the skipped scaffolds in a disposable copy, and requires each to fail on an assertion.
 * @throws LeafproofError for bad options or settings, or a config that does not load.
 */
export async function red(options: RedOptions = {}): Promise<Verdict> {
  return redIn(await openProject(options), options);
}

/** `known` spares loading the config. */
export async function redIn(project: Project, options: RedOptions, known?: Rules): Promise<Verdict> {
  const { root, config, signal } = project;
  const watch = new SourceWatch(config.dir);
  const planning = planOf(project, options, known);
  // It is awaited once the copy exists; until then a failure must not count as unhandled.
  const settled = planning.catch(() => {});

  const evidence = await withCopy(
    { projectRoot: root, configDir: config.dir, signal },
    async (copy): Promise<Evidence[]> => {
      const plan = await planning;
      const { inventory, activation } = plan;
      if (activation.activated.length === 0) return [];
      watch.add(
        Object.keys(inventory.sources).map((file) => path.resolve(root, file)),
        inventory.rules.tsconfig,
      );
      const edited = editedWhileCopying(project, inventory, copy.pathOf(root));
      project.onProgress?.('Running the scaffolds in a copy');
      const result = await withTemporaryFolder((folder) => runInCopy(project, copy, plan, folder, options.output));
      return translate(project, plan, { ...result, changed: [...edited, ...result.changed] }, await watch.finish());
    },
  ).finally(() => settled);

  const { inventory, activation } = await planning;
  const verdict = await judgeInventory(project, inventory, evidence, { ...options, mode: 'red' });
  return explainRefusals(verdict, activation.refused);
}
