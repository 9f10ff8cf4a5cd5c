import path from 'node:path';
import { diffAt } from '../../checks/at-commit.js';
import { proveGreen, proveRed, proveTestsKept } from '../../checks/gate/phases.js';
import { commitsIn, commitTree, treeWithFiles, updateRef } from '../../host/branches.js';
import { relativePath } from '../../model/paths.js';
import { type Workspace, withWorkspace } from '../../workspace/workspace.js';
import type { SubIssue } from '../trackers/work-item.js';
import { leakIn } from './branch.js';
import { asFailure, type DispatchContext, type DispatchFailure, faultsOf, stop } from './context.js';
import { type CommittedWork, DISCOVERY, keep, pendingRef } from './landing.js';
import { askAgent, subIssuePrompt } from './prompts.js';
import { isNamedAfter, oneLine, redOf, subjectOf } from './subjects.js';

const MAX_DISCOVERIES = 100;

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

export type Prepared = CommittedWork | { issue: SubIssue; failure: DispatchFailure };

/** Has an agent do the sub-issue on top of `parent`, and makes a commit of its work, which no ref holds yet. */
async function commitWork(
  context: DispatchContext,
  workspace: Workspace,
  issue: SubIssue,
  parent: string,
): Promise<CommittedWork> {
  const { top, gitDir, journal } = context;
  const reopenedFor = journal.reasonsFor(issue.id).at(-1);
  const answer = await askAgent(context, workspace, issue.id, (place) => subIssuePrompt(place, issue, reopenedFor));
  const blocker = answer.failures?.find(({ cause }) => cause === 'blocker');
  if (blocker) stop('blocked', `${blocker.title}: ${blocker.detail ?? answer.summary}`);

  // Discoveries travel in the commit, so that they survive a kill with it.
  const discoveries = (answer.newBehaviors ?? []).map(oneLine).filter(Boolean);
  if (discoveries.length > MAX_DISCOVERIES) stop('agent', `its manifest has more than ${MAX_DISCOVERIES} newBehaviors`);
  const trailers = [journal.trailerFor(issue.id), ...discoveries.map((behavior) => DISCOVERY + behavior)];
  const files = answer.changed.map((file) => relativePath(workspace.top, path.join(workspace.project.root, file)));
  const tree = await treeWithFiles(gitDir, parent, workspace, files).catch((error: Error) => error);
  if (typeof tree !== 'string') stop('agent', `its work cannot be committed: ${tree.message}`);
  const message = `${subjectOf(issue)}\n\n${trailers.join('\n')}\n`;
  return { issue, message, commit: await commitTree(top, tree, [parent], message) };
}

/** Gives the sub-issue's verified commit on top of `parent`, or says why there is none. */
export async function prepare(context: DispatchContext, issue: SubIssue, parent: string): Promise<Prepared> {
  const { top, project, log } = context;
  return withWorkspace(project, async (workspace) => {
    await workspace.show({ commit: parent });
    try {
      const work = await commitWork(context, workspace, issue, parent);
      const { commit } = work;
      log(`  ${issue.id}: written, verifying`);
      const faults =
        (await leakIn(context, parent, commit)) ??
        (await gateFaults(context, issue, parent, commit)) ??
        faultsOf(await diffAt(workspace, commit, parent));
      if (faults) stop('gate', faults);
      await updateRef(top, pendingRef(context, issue.id), commit);
      return work;
    } catch (error) {
      return { issue, failure: { issue: issue.id, ...asFailure(error), keptAt: keep(context, workspace, issue.id) } };
    }
  });
}
