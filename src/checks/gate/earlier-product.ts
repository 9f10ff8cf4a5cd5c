// Red then green proves something only if the product code made the difference.
import type { ChangedFile } from '../../change/files.js';
import type { Leaf } from '../../model/inventory.js';
import type { Problem } from '../../model/problem.js';
import { atCommit } from '../../reconcile/commits.js';
import type { Facts } from '../../reconcile/facts.js';
import { weigh } from '../../reconcile/weigh.js';
import { commitMixture } from '../../workspace/own-commits.js';
import { inventoryOf } from '../scope.js';
import { type Commits, type SuiteAtCommit, short, showCommit } from './commits.js';
import { runWanted } from './runs.js';

/** Reports the `leaves` of `now` that pass when the product files `undone` are put back as `earlier` has them. */
export async function passingOverProductOf(
  commits: Commits,
  { earlier, now, undone }: { earlier: SuiteAtCommit; now: SuiteAtCommit; undone: ChangedFile[] },
  leaves: Leaf[],
  remedy: string,
): Promise<Facts> {
  const { project, workspace } = commits;
  project.onProgress?.(`Running the new tests on the product code of ${short(earlier.commit)}`);
  const files = undone.map(({ file }) => file);
  await showCommit(workspace, await commitMixture(workspace, now.commit, earlier.commit, files));
  // Test titles may come from the product, so this mixture has an inventory of its own.
  const paths = [...new Set(leaves.map(({ file }) => file))];
  const inventory = await inventoryOf({ ...workspace.project, paths }, now.inventory.rules);
  const cause = `it passes on the product code of ${short(earlier.commit)}`;
  const problems = weigh(await runWanted(workspace, inventory, leaves, 'red'))
    .errors.filter(({ kind }) => kind === 'not-red')
    .map((problem): Problem => ({ ...problem, cause, remedy }));
  return atCommit(now.commit, { problems });
}
