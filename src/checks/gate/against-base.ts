// The check for a branch that has no red or green commit.
import path from 'node:path';
import { git, NO_HOOKS } from '../../host/git.js';
import type { Leaf } from '../../model/inventory.js';
import { relativePath } from '../../model/paths.js';
import { atConfig, type Problem } from '../../model/problem.js';
import { addCommits, atCommit } from '../../reconcile/commits.js';
import { addFacts, type Facts, mapProblems } from '../../reconcile/facts.js';
import type { Workspace } from '../../workspace/workspace.js';
import { inventoryOf } from '../scope.js';
import { type Commits, type SuiteAtCommit, short } from './commits.js';
import { GATE_POLICY } from './policy.js';
import { runWanted } from './runs.js';
import { runAt } from './steps.js';
import { newTests, newUnresolved, notesOnLosses } from './test-rules.js';

/** Node's words, as a run records them. */
const MISSING_MODULE = /Cannot find (module|package)|does not provide an export named|Named export .* not found/;

/** A test that cannot load on the base says nothing about the base's behaviour. */
function explainMissingModule(problem: Problem): Problem {
  if (!MISSING_MODULE.test(problem.detail ?? '')) return problem;
  const remedy = 'Commit the test with a stub of the module as `test(red): …`, then the code as `feat(green): …`.';
  return { ...problem, kind: 'run-error', cause: 'it needs a module that the base lacks', remedy };
}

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

/** Runs the head's tests over the base's product code. */
async function runOnBase(commits: Commits, base: SuiteAtCommit, head: SuiteAtCommit, leaves: Leaf[]): Promise<Facts> {
  const { project, workspace } = commits;
  project.onProgress?.(`Running the new tests on the product code of ${short(base.commit)}`);
  const { files } = await commits.changeBetween(base, head);
  const carried = files.filter(({ role }) => role !== 'product').map(({ file }) => file);
  await workspace.show({ commit: await commitMixture(workspace, base, head, carried) });
  // Test titles may come from the product, so this mixture has an inventory of its own.
  const paths = [...new Set(leaves.map(({ file }) => file))];
  const inventory = await inventoryOf({ ...workspace.project, paths }, head.inventory.rules);
  return atCommit(base.commit, mapProblems(await runWanted(workspace, inventory, leaves, 'red'), explainMissingModule));
}

/** Requires the tests that `head` adds to fail on an assertion on the base's product code, and to pass at `head`. */
export async function againstBase(commits: Commits, base: SuiteAtCommit, head: SuiteAtCommit): Promise<Facts> {
  const change = await commits.changeBetween(base, head);
  const leaves = newTests(change);
  const steps = [atCommit(head.commit, { problems: newUnresolved(change) })];
  if (leaves.length > 0) {
    steps.push(await runOnBase(commits, base, head, leaves), await runAt(commits, head, leaves, 'green'));
  } else {
    const cause = 'the range has no red commit and adds no test';
    const remedy = 'Add a test that fails without the change, or check --base.';
    steps.push(atCommit(head.commit, { problems: [{ kind: 'no-tests', ...atConfig(head.inventory), cause, remedy }] }));
  }
  const facts = addCommits(steps, GATE_POLICY);
  const notes = [
    `No red or green commit: the new tests must fail on the product code of ${short(base.commit)}, and pass at ${short(head.commit)}.`,
    ...notesOnLosses(change, facts.problems),
  ];
  return addFacts(
    { gate: { check: 'against-base', base: base.commit, head: head.commit, behaviours: [] }, notes },
    facts,
  );
}
