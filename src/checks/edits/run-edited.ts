import type { Change } from '../../change/change.js';
import type { Inventory, Leaf } from '../../model/inventory.js';
import { titleKey } from '../../model/leaf.js';
import type { Project } from '../../project/project.js';
import { addFacts, type Facts } from '../../reconcile/facts.js';
import type { Policy } from '../../reconcile/policy.js';
import { runTests } from '../../workspace/run-tests.js';
import type { Workspace } from '../../workspace/workspace.js';
import { oldGaps } from '../baseline.js';
import { gatherFacts, policyOf } from '../judge.js';

/** The facts of one run, and the policy to judge them by. */
export interface ProofStep {
  facts: Facts;
  policy: Policy;
}

interface EditedTests {
  leaves: Leaf[];
  asRed: boolean;
  /** More files in which every test must be listed and collected. */
  files: string[];
}

/** The gaps of other files are not the edit's fault. */
function narrowedTo(files: Set<string>, inventory: Inventory): Inventory {
  const isInFiles = ({ file }: { file: string }): boolean => files.has(file);
  return {
    ...inventory,
    paths: [...files],
    // The workspace itself sees what a run writes, so there is nothing to ask git.
    tracked: {},
    unresolved: inventory.unresolved.filter(isInFiles),
    uncollected: inventory.uncollected.filter(isInFiles),
    excluded: inventory.excluded.filter(isInFiles),
  };
}

/** Runs some tests of the newer version of `change`, which `workspace` shows, under none of the project's waivers. */
export async function runEditedTests(
  given: Project,
  workspace: Workspace,
  change: Change,
  { leaves, asRed, files }: EditedTests,
): Promise<ProofStep> {
  const specs = new Set(leaves.map(({ file }) => file));
  const inventory = narrowedTo(new Set([...files, ...specs]), change.after.inventory);
  // A test in a serial group needs those before it, so whole files run.
  const toRun = asRed ? leaves : inventory.leaves.filter(({ file }) => specs.has(file));
  const { evidence, ...ofRun } = await runTests(workspace, { inventory, leaves: toRun, asRed });

  const project: Project = {
    ...workspace.project,
    settings: { generated: given.settings.generated, severity: { 'no-assertion': 'error' } },
    waivers: { baseline: oldGaps(change.before.inventory) },
    story: asRed ? given.story : undefined,
  };
  const keys = new Set(leaves.map(titleKey));
  const options = { only: (leaf: Leaf): boolean => keys.has(titleKey(leaf)), ...(asRed && { mode: 'red' as const }) };
  const facts = await gatherFacts(project, inventory, evidence, options);
  return { facts: addFacts(facts, ofRun), policy: policyOf(project, options) };
}
