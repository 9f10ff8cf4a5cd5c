// The two runs that the gate makes in a checkout.

import path from 'node:path';
import { withTemporaryFolder } from '../../host/temporary.js';
import type { Inventory, Leaf } from '../../model/inventory.js';
import { identityOf, titleKey } from '../../model/leaf.js';
import type { Verdict } from '../../model/verdict.js';
import type { Project } from '../../project/project.js';
import { withProblems } from '../../reconcile/verdict.js';
import { SourceWatch } from '../../reporter/source-watch.js';
import { translate } from '../../workspace/run/evidence.js';
import { type CopyPlan, planRun } from '../../workspace/run/plan.js';
import { runInCopy } from '../../workspace/run/run.js';
import { withCopy } from '../../workspace/tree/copy.js';
import { oldGaps } from '../baseline.js';
import { judgeInventory } from '../judge.js';
import { redIn } from '../red.js';
import { inventoryOf } from '../scope.js';

type Check = (project: Project, only: (leaf: Leaf) => boolean) => Promise<Verdict>;

/** Makes `check` owe exactly `leaves`. What cannot be listed in their files is reported by the commit that added it. */
async function owing(there: Project, inventory: Inventory, leaves: Leaf[], check: Check): Promise<Verdict> {
  const keys = new Set(leaves.map(titleKey));
  const paths = [...new Set(leaves.map(({ file }) => file))];
  const project = { ...there, paths, waivers: { baseline: oldGaps(inventory) } };
  const verdict = await check(project, (leaf) => keys.has(titleKey(leaf)));
  const judged = new Set(verdict.tests.map(titleKey));
  const unseen = leaves.filter((leaf) => !judged.has(titleKey(leaf)));
  return withProblems(
    {
      ...verdict,
      tests: verdict.tests.filter((row) => keys.has(titleKey(row))),
      notes: verdict.notes.filter((note) => !note.startsWith('Only tests in ')),
    },
    unseen.map((leaf) => ({ kind: 'not-run', ...identityOf(leaf), cause: 'the checkout does not owe it' })),
    {},
  );
}

export function runRed(there: Project, inventory: Inventory, leaves: Leaf[]): Promise<Verdict> {
  return owing(there, inventory, leaves, (project, only) => redIn(project, { active: true, only }, inventory.rules));
}

/** A plan that edits nothing. It runs whole files, since a test in a serial group needs those before it. */
function plainPlan(inventory: Inventory, files: string[]): CopyPlan {
  const named = new Set(files);
  const chosen = inventory.leaves.filter(({ file }) => named.has(file));
  return planRun(inventory, chosen, (leaves) => {
    const activated = leaves.map((leaf) => ({ leaf, grepText: leaf.grepText }));
    return { activated, texts: new Map(), marked: new Set(), refused: [], dissolvesSerial: false };
  });
}

/** Runs as a red check does, so that no server from the user's tree is reused and one broken file stops no other. */
export function runGreen(there: Project, known: Inventory, leaves: Leaf[]): Promise<Verdict> {
  return owing(there, known, leaves, async (project, only) => {
    const { root, config, signal, paths } = project;
    const inventory = await inventoryOf(project, known.rules);
    const plan = plainPlan(inventory, paths);
    if (plan.activation.activated.length === 0) return judgeInventory(project, inventory, [], { only });
    const watch = new SourceWatch(config.dir);
    const sources = Object.keys(inventory.sources).map((file) => path.resolve(root, file));
    watch.add(sources, inventory.rules.tsconfig);
    const result = await withCopy({ projectRoot: root, configDir: config.dir, signal }, (copy) =>
      withTemporaryFolder((folder) => runInCopy(project, copy, plan, folder)),
    );
    return judgeInventory(project, inventory, translate(project, plan, result, await watch.finish()), { only });
  });
}
