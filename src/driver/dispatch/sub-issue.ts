import { hash } from 'node:crypto';
import path from 'node:path';
import { proveGreen, proveRed, proveTestsKept } from '../../checks/gate/phases.js';
import {
  type CommitEntry,
  commitsIn,
  commitTree,
  mergeTrees,
  refValue,
  treeWithFiles,
  updateRef,
} from '../../host/branches.js';
import { git } from '../../host/git.js';
import { relativePath } from '../../model/paths.js';
import { type Workspace, withWorkspace } from '../../workspace/workspace.js';
import type { SubIssue } from '../trackers/work-item.js';
import { askAgent } from './agent-work.js';
import { type DispatchContext, type DispatchFailure, faultsOf, historyOf, tipOf } from './context.js';
import { leakIn } from './leaks.js';
import { subIssuePrompt } from './prompts.js';
import { findSubIssue, isNamedAfter, oneLine, redOf, subjectOf } from './subjects.js';

const DISCOVERY = 'Leafproof-New-Behavior: ';
const MAX_DISCOVERIES = 100;

/** Holds a verified commit from before it is landed until its sub-issue is being closed, so that a kill loses nothing. */
function pendingRef({ workId, journal }: DispatchContext, id: string): string {
  return `refs/leafproof/${hash('sha1', `${workId} ${journal.trailerFor(id)}`)}`;
}

async function gateFaults(
  context: DispatchContext,
  issue: SubIssue,
  parent: string,
  commit: string,
): Promise<string | undefined> {
  const { project, testRuns, top, ref, journal } = context;
  // A failed scenario is answered in the product, never by editing the scenario.
  const edits = journal.reasonsFor(issue.id).at(-1) && faultsOf(await proveTestsKept(project, commit));
  if (edits) return edits;
  if (issue.kind === 'other') return undefined;
  if (issue.kind === 'red') return faultsOf(await testRuns(() => proveRed(project, commit)));
  const red = (await commitsIn(top, ref)).findLast((each) => isNamedAfter(each, redOf(issue)));
  if (!red) return `no earlier commit is named "${subjectOf(redOf(issue))}"`;
  return faultsOf(await testRuns(() => proveGreen(project, [red.id], commit, { since: parent })));
}

interface VerifiedWork {
  issue: SubIssue;
  commit: string;
}

export type Prepared = VerifiedWork | { issue: SubIssue; failure: DispatchFailure };

/** Has an agent do the sub-issue on top of `parent`, and makes a commit of its work, which no ref holds yet. */
async function commitWork(
  context: DispatchContext,
  workspace: Workspace,
  issue: SubIssue,
  parent: string,
): Promise<string | DispatchFailure> {
  const { top, gitDir, journal } = context;
  const reopenedFor = journal.reasonsFor(issue.id).at(-1);
  const answer = await askAgent(context, workspace, issue.id, (place) => subIssuePrompt(place, issue, reopenedFor));
  if ('fault' in answer) return { cause: 'agent', message: answer.fault };
  const { manifest, changed } = answer;
  const blocker = manifest.failures?.find(({ cause }) => cause === 'blocker');
  if (blocker) return { cause: 'blocked', message: `${blocker.title}: ${blocker.detail ?? manifest.summary}` };

  // Discoveries travel in the commit, so that they survive a kill with it.
  const discoveries = (manifest.newBehaviors ?? []).map(oneLine).filter(Boolean);
  if (discoveries.length > MAX_DISCOVERIES)
    return { cause: 'agent', message: `its manifest has more than ${MAX_DISCOVERIES} newBehaviors` };
  const trailers = [journal.trailerFor(issue.id), ...discoveries.map((behavior) => DISCOVERY + behavior)];
  const files = changed.map((file) => relativePath(workspace.top, path.join(workspace.project.root, file)));
  const tree = await treeWithFiles(gitDir, parent, workspace.top, files).catch((error: Error) => error);
  if (typeof tree !== 'string') return { cause: 'agent', message: `its work cannot be committed: ${tree.message}` };
  return commitTree(top, tree, [parent], `${subjectOf(issue)}\n\n${trailers.join('\n')}\n`);
}

/** Leaves the workspace for the user to look at. It is named at once, in case the run ends with no result. */
function keep({ project, log }: DispatchContext, workspace: Workspace, id: string): string {
  project.signal?.throwIfAborted();
  workspace.keep();
  log(`  ${id}: kept in ${workspace.top}`);
  return workspace.top;
}

/** Gives the sub-issue's verified commit on top of `parent`, or says why there is none. */
export async function prepare(context: DispatchContext, issue: SubIssue, parent: string): Promise<Prepared> {
  const { top, project, log } = context;
  const pending = await refValue(top, pendingRef(context, issue.id));
  if (pending) return { issue, commit: pending };

  return withWorkspace(project, async (workspace) => {
    const failed = (failure: DispatchFailure): Prepared => ({
      issue,
      failure: { issue: issue.id, ...failure, keptAt: keep(context, workspace, issue.id) },
    });
    await workspace.show({ commit: parent });
    const commit = await commitWork(context, workspace, issue, parent);
    if (typeof commit !== 'string') return failed(commit);
    log(`  ${issue.id}: written, verifying`);
    const faults = (await leakIn(context, parent, commit)) ?? (await gateFaults(context, issue, parent, commit));
    if (faults) return failed({ cause: 'gate', message: faults });
    await updateRef(top, pendingRef(context, issue.id), commit);
    return { issue, commit };
  });
}

/** The commit on the branch that finishes the sub-issue, if there is one. */
export async function landedCommit(context: DispatchContext, id: string): Promise<CommitEntry | undefined> {
  return (await historyOf(context)).find(({ body }) => body.split('\n').includes(context.journal.trailerFor(id)));
}

/** Puts a verified commit on the branch, after those of the same layer. */
export async function land(
  context: DispatchContext,
  { issue, commit }: VerifiedWork,
): Promise<DispatchFailure | undefined> {
  const { top, ref } = context;
  const tip = await tipOf(context);
  const { tree, conflicts } = await mergeTrees(top, tip, commit);
  if (conflicts.length > 0) {
    // The next try must start from the new tip, not meet this conflict again.
    await updateRef(top, '-d', pendingRef(context, issue.id));
    const keptAt = await withWorkspace(context.project, async (workspace) => {
      await workspace.show({ commit });
      return keep(context, workspace, issue.id);
    });
    const message = `commit ${commit} conflicts in ${conflicts.join(', ')}`;
    return { issue: issue.id, cause: 'conflict', message, keptAt };
  }
  const message = await git(top, ['log', '-1', '--format=%B', commit]);
  await updateRef(top, ref, await commitTree(top, tree, [tip], `${message}\n`), tip);
  return undefined;
}

/** Files what a landed sub-issue discovered, then closes it. Safe to repeat. */
export async function close(context: DispatchContext, id: string): Promise<void> {
  const { tracker, top, log } = context;
  const lines = (await landedCommit(context, id))?.body.split('\n') ?? [];
  for (const line of lines.filter((each) => each.startsWith(DISCOVERY))) {
    const behavior = line.slice(DISCOVERY.length);
    const { subIssues } = await tracker.load();
    const known = findSubIssue(subIssues, { kind: 'red', behavior });
    const red = known?.id ?? (await tracker.create({ title: `RED: ${behavior}`, blockers: [] }));
    if (!findSubIssue(subIssues, { kind: 'green', behavior }))
      await tracker.create({ title: `GREEN: ${behavior}`, blockers: [red] });
    if (!known) log(`  ${id}: discovered "${behavior}"`);
  }
  // First, since nothing looks at a closed sub-issue again.
  await updateRef(top, '-d', pendingRef(context, id));
  await tracker.close(id);
}
