// Red then green proves something only if the product code made the difference.
import path from 'node:path';
import type { ChangedFile } from '../../change/files.js';
import { git, NO_HOOKS } from '../../host/git.js';
import type { Leaf } from '../../model/inventory.js';
import { relativePath } from '../../model/paths.js';
import type { Problem } from '../../model/problem.js';
import { atCommit } from '../../reconcile/commits.js';
import type { Facts } from '../../reconcile/facts.js';
import { weigh } from '../../reconcile/weigh.js';
import type { Workspace } from '../../workspace/workspace.js';
import { inventoryOf } from '../scope.js';
import { type Commits, type SuiteAtCommit, short } from './commits.js';
import { runWanted } from './runs.js';

/** A commit, in the workspace only, of `base` with `files` as `head` has them. Unlike an overlay, it keeps links and modes. */
async function commitMixture(
  workspace: Workspace,
  base: SuiteAtCommit,
  head: SuiteAtCommit,
  files: string[],
): Promise<string> {
  if (files.length === 0) return base.commit;
  await workspace.show({ commit: base.commit });
  const { top, project } = workspace;
  const input = files.map((file) => relativePath(top, path.join(project.root, file))).join('\0');
  const restore = [
    'restore',
    `--source=${head.commit}`,
    '--staged',
    '--worktree',
    '--pathspec-from-file=-',
    '--pathspec-file-nul',
  ];
  await git(top, [...NO_HOOKS, '--literal-pathspecs', ...restore], { input });
  const author = ['-c', 'user.name=leafproof', '-c', 'user.email=leafproof@localhost'];
  const tree = await git(top, [...NO_HOOKS, 'write-tree']);
  return git(top, [...author, 'commit-tree', '--no-gpg-sign', '-p', base.commit, '-m', 'Add the new tests', tree]);
}

/** Reports the `leaves` of `now` that pass when the product files `undone` are put back as `earlier` has them. */
export async function passingOverProductOf(
  commits: Commits,
  { earlier, now, undone }: { earlier: SuiteAtCommit; now: SuiteAtCommit; undone: ChangedFile[] },
  leaves: Leaf[],
  remedy: string,
): Promise<Facts> {
  const { project, workspace } = commits;
  project.onProgress?.(`Running the new tests on the product code of ${short(earlier.commit)}`);
  await workspace.show({
    commit: await commitMixture(
      workspace,
      now,
      earlier,
      undone.map(({ file }) => file),
    ),
  });
  // Test titles may come from the product, so this mixture has an inventory of its own.
  const paths = [...new Set(leaves.map(({ file }) => file))];
  const inventory = await inventoryOf({ ...workspace.project, paths }, now.inventory.rules);
  const cause = `it passes on the product code of ${short(earlier.commit)}`;
  const problems = weigh(await runWanted(workspace, inventory, leaves, 'red'))
    .errors.filter(({ kind }) => kind === 'not-red')
    .map((problem): Problem => ({ ...problem, cause, remedy }));
  return atCommit(now.commit, { problems });
}
