import path from 'node:path';
import type { Leaf } from '../model/inventory.js';
import { identityOf } from '../model/leaf.js';
import { isWithin } from '../model/paths.js';
import type { Problem } from '../model/problem.js';
import { isSpec, pureTestDirs } from '../project/roles.js';
import { diskTree } from '../scope/source-tree.js';
import { hashText } from '../scope/sources.js';
import { build } from './build.js';
import { evidenceOf } from './run/evidence.js';
import { execute } from './run/execute.js';
import { planRun, type TestRequest, type TestResults } from './run/plan.js';
import type { ActivationPlan } from './scaffolds/activation.js';
import { withoutLeftovers } from './scaffolds/leftovers.js';
import type { Workspace } from './workspace.js';

/** The sources of a run that the user edited between their being read and being copied. */
function unlikeInventory({ project, version }: Workspace, { inventory, leaves }: TestRequest): string[] {
  if (version.commit) return [];
  const chosen = new Set(leaves.map(({ file }) => file));
  return Object.keys(inventory.sources).filter((file) => {
    if (isSpec(file, inventory) && !chosen.has(file)) return false;
    const text = diskTree.readText(path.resolve(project.root, file));
    return text !== undefined && hashText(text) !== inventory.sources[file];
  });
}

function refusal({ leaf, reason }: ActivationPlan['refused'][number]): Problem {
  const remedy = 'Declare it with test.skip or test.fixme in your own source.';
  return { kind: 'not-run', ...identityOf(leaf), cause: `it cannot be activated: ${reason}`, remedy };
}

async function runFresh(workspace: Workspace, request: TestRequest): Promise<TestResults & { sharing?: Leaf[] }> {
  const { inventory, leaves, output } = request;
  if (leaves.length === 0) return { evidence: [], problems: [], notes: [] };
  if (workspace.isUsed) await workspace.show(workspace.version);
  workspace.isUsed = true;
  const { notes } = workspace;
  const edited = unlikeInventory(workspace, request);
  const testDirs = pureTestDirs(inventory);
  const isTest = (file: string): boolean =>
    workspace.testCode.has(file) || isSpec(file, inventory) || testDirs.some((dir) => isWithin(file, dir));
  const failure = await build(workspace, isTest);
  if (failure) return { evidence: [], problems: [failure], notes };

  const plan = await planRun(workspace.project, request);
  const problems = plan.activation.refused.map(refusal);
  if (plan.activation.activated.length === 0) return { evidence: [], problems, notes };
  const result = await execute(workspace, plan, output);
  const changed = [...edited, ...result.changed];
  const sharing = leaves.filter(({ file }) => plan.activation.sharing.has(file));
  return { evidence: evidenceOf(workspace, plan, { ...result, changed }), problems, notes, sharing };
}

/** Builds the version shown if it needs that, and runs the chosen tests in it. What an earlier run left is dropped first. */
export async function runTests(workspace: Workspace, request: TestRequest): Promise<TestResults> {
  const { sharing = [], ...results } = await runFresh(workspace, request);
  if (sharing.length < 2) return results;
  workspace.project.onProgress?.('Confirming that no scaffold is red from the leftovers of another');
  const rerun = (leaves: Leaf[]): Promise<TestResults> =>
    runFresh(workspace, { ...request, leaves, inOrder: leaves.length > 1, output: undefined });
  return withoutLeftovers(results, sharing, request.inventory.configDir, rerun);
}
