import { holdsText, refValue, textAddedIn, updateRef } from '../../host/branches.js';
import { git, gitRecords } from '../../host/git.js';
import { resolveCommit } from '../../host/revision.js';
import { refuse } from '../messages.js';
import type { Tracker } from '../trackers/tracker.js';
import { type DispatchContext, isTrackerFile } from './context.js';
import { Journal } from './journal.js';

/** Agents start from a commit, so they would not see uncommitted work. */
export async function requireReady(top: string, ref: string, tracker: Tracker): Promise<void> {
  if (!(await git(top, ['check-ref-format', '--normalize', ref], { answers: [1] })))
    refuse(`${ref} is not a valid branch name.`);
  const entries = await gitRecords(top, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all']);
  const dirty = entries.map((entry) => entry.slice(3)).filter((name) => !isTrackerFile(top, tracker, name));
  if (dirty.length > 0) refuse(`The work tree must be clean. Commit or stash: ${dirty.slice(0, 5).join(', ')}`);
  if ((await gitRecords(top, ['worktree', 'list', '--porcelain', '-z'])).includes(`branch ${ref}`))
    refuse(`${ref} is checked out, and dispatch moves it. Switch to another branch.`);
  // Fails now, with git's own advice, if no commit could be made later.
  await git(top, ['var', 'GIT_COMMITTER_IDENT']);
}

/** Makes the branch, unless an earlier dispatch has, and opens its journal in `folder`. */
export async function openBranch(
  { top, ref, workId, tracker }: Omit<DispatchContext, 'journal'>,
  folder: string,
): Promise<Journal> {
  const [head, existing] = [await resolveCommit(top, 'HEAD'), await refValue(top, ref)];
  if (existing) return new Journal(folder, await git(top, ['merge-base', head, existing]));
  if ((await tracker.load()).subIssues.every(({ status }) => status === 'closed'))
    refuse(`Every sub-issue of ${workId} is closed, and there is no branch bc/${workId}.`);
  const journal = new Journal(folder, head);
  Object.assign(journal.state, { base: head, reopenings: [] });
  journal.save();
  await updateRef(top, ref, head, '');
  return journal;
}

/** Why the commits after `base` up to `tip` must not be published, if they hold a secret that `base` does not. */
export async function leakIn(
  { top, redactor }: DispatchContext,
  base: string,
  tip: string,
): Promise<string | undefined> {
  const names = new Set<string>();
  for (const { name, value } of redactor.secretsIn(await textAddedIn(top, `${base}..${tip}`))) {
    if (!(await holdsText(top, base, value))) names.add(name);
  }
  return names.size > 0 ? `a file or commit message holds the value of ${[...names].join(', ')}` : undefined;
}
