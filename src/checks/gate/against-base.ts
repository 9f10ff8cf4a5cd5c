// The check for a branch that has no red or green commit.
import path from 'node:path';
import { git, NO_HOOKS } from '../../host/git.js';
import { locateConfig } from '../../host/playwright.js';
import type { Leaf } from '../../model/inventory.js';
import { relativePath } from '../../model/paths.js';
import { atConfig } from '../../model/problem.js';
import type { Finding, Verdict } from '../../model/verdict.js';
import { combine, notesOnLosses, short, verdictAt } from './combine.js';
import type { Commits, Snapshot } from './commits.js';
import { stepBetween } from './comparison.js';
import { greenPhase } from './phases.js';
import { belongsToTests, changedFiles } from './product.js';
import { runRed } from './runs.js';

const MISSING_MODULE = /Cannot find (module|package)|does not provide an export named|Named export .* not found/;

/** A test that cannot load on the base says nothing about the base's behaviour. */
function asUnmeasured(finding: Finding): Finding {
  if (!MISSING_MODULE.test(`${finding.message}\n${finding.detail}`)) return finding;
  const remedy = 'Commit the test with a stub of the module as `test(red): …`, then the code as `feat(green): …`.';
  return { ...finding, kind: 'run-error', cause: 'it needs a module that the base lacks', remedy };
}

/** Runs the head's tests over the base's product code. */
function runOnBase(commits: Commits, base: Snapshot, head: Snapshot, leaves: Leaf[]): Promise<Verdict> {
  const { top, project } = commits;
  const tests = changedFiles(base, head)
    .filter((file) => belongsToTests(file, base, head))
    .map((file) => relativePath(top, path.join(project.root, file)));
  return commits.checkedOut(base.revision.commit, async (there, folder) => {
    const restore = ['restore', `--source=${head.revision.commit}`, '--staged', '--worktree'];
    const named = ['--pathspec-from-file=-', '--pathspec-file-nul'];
    if (tests.length > 0)
      await git(folder, [...NO_HOOKS, '--literal-pathspecs', ...restore, ...named], {
        input: tests.join('\0'),
      });
    const config = locateConfig(there.root, atConfig(head.inventory).file);
    const verdict = await runRed({ ...there, config }, head.inventory, leaves);
    return { ...verdict, findings: verdict.findings.map(asUnmeasured) };
  });
}

/** Requires the tests that `head` adds to fail on an assertion on the base's product code, and to pass at `head`. */
export async function proveAgainstBase(commits: Commits, base: Snapshot, head: Snapshot): Promise<Verdict> {
  const [from, to] = [base.revision.commit, head.revision.commit];
  const { added: leaves, losses, gaps } = await stepBetween(base, head);
  const parts = [verdictAt(to, gaps)];
  if (leaves.length === 0) {
    const cause = 'the range has no red commit and adds no test';
    const remedy = 'Add a test that fails without the change, or check --base.';
    parts.push(verdictAt(to, [{ kind: 'no-tests', ...atConfig(head.inventory), cause, remedy }]));
  } else {
    commits.project.onProgress?.(`Running the new tests on the product code of ${short(from)}`);
    parts.push(verdictAt(from, [], await runOnBase(commits, base, head, leaves)));
    parts.push(await greenPhase(commits, [{ at: head, leaves }], head, []));
  }
  const verdict = combine(parts, 'pass');
  const note = `No red or green commit: the new tests must fail on the product code of ${short(from)}, and pass at ${short(to)}.`;
  return {
    ...verdict,
    gate: { check: 'against-base', base: from, head: to, behaviours: [] },
    notes: [note, ...notesOnLosses(losses, verdict), ...verdict.notes],
  };
}
