// Takes verified commits onto the branch and closes their sub-issues, in steps that a kill may come between.
import { hash } from 'node:crypto';
import { type CommitEntry, commitsAtRefs, commitTree, mergeTrees, updateRef } from '../../host/branches.js';
import { type Workspace, withWorkspace } from '../../workspace/workspace.js';
import type { SubIssue } from '../trackers/work-item.js';
import { type DispatchContext, type DispatchFailure, historyOf } from './context.js';
import { findSubIssue } from './subjects.js';

export const DISCOVERY = 'Leafproof-New-Behavior: ';
const PENDING = 'refs/leafproof/';

export interface CommittedWork {
  issue: SubIssue;
  commit: string;
  message: string;
}

/** Holds a verified commit from before it is landed until its sub-issue is being closed, so that a kill loses nothing. */
export function pendingRef({ workId, journal }: DispatchContext, id: string): string {
  return PENDING + hash('sha1', `${workId} ${journal.trailerFor(id)}`);
}

/** Finds the commit that an earlier run verified for a sub-issue. */
export async function pendingWork(context: DispatchContext): Promise<(issue: SubIssue) => CommittedWork | undefined> {
  const held = await commitsAtRefs(context.top, PENDING);
  return (issue) => {
    const found = held.get(pendingRef(context, issue.id));
    return found && { issue, ...found };
  };
}

/** Leaves the workspace for the user to look at. It is named at once, in case the run ends with no result. */
export function keep({ project, log }: DispatchContext, workspace: Workspace, id: string): string {
  project.signal?.throwIfAborted();
  workspace.keep();
  log(`  ${id}: kept in ${workspace.top}`);
  return workspace.top;
}

/** The commit on the branch that finishes the sub-issue, if there is one. */
export async function landedCommit(context: DispatchContext, id: string): Promise<CommitEntry | undefined> {
  return (await historyOf(context)).find(({ body }) => body.split('\n').includes(context.journal.trailerFor(id)));
}

/** Puts a verified commit on the branch, which must be at `tip`, and gives the new tip. */
export async function land(
  context: DispatchContext,
  { issue, commit, message }: CommittedWork,
  tip: string,
): Promise<string | DispatchFailure> {
  const { top, ref } = context;
  const { tree, conflicts } = await mergeTrees(top, tip, commit);
  if (conflicts.length === 0) {
    const landed = await commitTree(top, tree, [tip], message);
    await updateRef(top, ref, landed, tip);
    return landed;
  }
  // The next try must start from the new tip, not meet this conflict again.
  await updateRef(top, '-d', pendingRef(context, issue.id));
  const keptAt = await withWorkspace(context.project, async (workspace) => {
    await workspace.show({ commit });
    return keep(context, workspace, issue.id);
  });
  const conflict = `commit ${commit} conflicts in ${conflicts.join(', ')}`;
  return { issue: issue.id, cause: 'conflict', message: conflict, keptAt };
}

/** Files what the message of a landed sub-issue's commit says it discovered, then closes it. Safe to repeat. */
export async function close(context: DispatchContext, id: string, message: string): Promise<void> {
  const { tracker, top, log } = context;
  for (const line of message.split('\n').filter((each) => each.startsWith(DISCOVERY))) {
    const behavior = line.slice(DISCOVERY.length);
    const { subIssues } = await tracker.load();
    const known = findSubIssue(subIssues, { kind: 'red', behavior });
    const red = known?.id ?? (await tracker.create(`RED: ${behavior}`, []));
    if (!findSubIssue(subIssues, { kind: 'green', behavior })) await tracker.create(`GREEN: ${behavior}`, [red]);
    if (!known) log(`  ${id}: discovered "${behavior}"`);
  }
  // First, since nothing looks at a closed sub-issue again.
  await updateRef(top, '-d', pendingRef(context, id));
  await tracker.close(id);
}
