import type { Inventory, Leaf } from '../../model/inventory.js';
import { identityOf, titleKey } from '../../model/leaf.js';
import type { Problem } from '../../model/problem.js';
import { addFacts, type Facts, mapProblems } from '../../reconcile/facts.js';
import { runTests } from '../../workspace/run-tests.js';
import type { Workspace } from '../../workspace/workspace.js';
import { factsOfResults, withGapsOf } from '../judge.js';

/** Runs the tests that are named like `wanted` in the version that the workspace shows, and owes only those. */
export async function runWanted(
  workspace: Workspace,
  whole: Inventory,
  wanted: Leaf[],
  expected: 'red' | 'green',
): Promise<Facts> {
  const asRed = expected === 'red';
  const keys = new Set(wanted.map(titleKey));
  const only = (test: Pick<Leaf, 'file' | 'titlePath'>): boolean => keys.has(titleKey(test));
  const files = new Set(wanted.map(({ file }) => file));
  const inventory = withGapsOf(files, whole);
  // A passing test of a serial group needs those before it, so whole files run.
  const leaves = inventory.leaves.filter(asRed ? only : ({ file }) => files.has(file));
  const results = await runTests(workspace, { inventory, leaves, asRed });
  const facts = factsOfResults(workspace.project, inventory, results, {
    only,
    ...(asRed && { mode: 'red', active: true }),
  });

  const tests = facts.tests?.filter(only) ?? [];
  const judged = new Set(tests.map(titleKey));
  const unjudged = wanted
    .filter((leaf) => !judged.has(titleKey(leaf)))
    .map((leaf): Problem => ({ kind: 'not-run', ...identityOf(leaf), cause: 'the commit does not owe it' }));
  // Tests that cannot be listed are reported by the commit that added them.
  const rest = mapProblems({ ...facts, tests }, (problem) => (problem.kind === 'unresolved' ? undefined : problem));
  return addFacts({ problems: unjudged }, rest);
}
