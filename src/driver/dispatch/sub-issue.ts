import { hash } from 'node:crypto';
import { proveGreen, proveRed, proveTestsKept } from '../../checks/gate/phases.js';
import { type CommitEntry, commitsIn, commitTree, mergeTrees, refValue, updateRef } from '../../host/branches.js';
import { git } from '../../host/git.js';
import type { SubIssue } from '../trackers/work-item.js';
import { type Context, type Failure, faultsOf, historyOf, tipOf } from './context.js';
import { subIssuePrompt } from './prompts.js';
import { runShift, type Shift } from './shift.js';
import { findSubIssue, isNamedAfter, oneLine, redOf, subjectOf } from './subjects.js';

const DISCOVERY = 'Leafproof-New-Behavior: ';
const MAX_DISCOVERIES = 100;

/** Holds a verified commit from before it is landed until its sub-issue is being closed, so that a kill loses nothing. */
function pendingRef({ workId, journal }: Context, id: string): string {
  return `refs/leafproof/${hash('sha1', `${workId} ${journal.trailerFor(id)}`)}`;
}

async function gateFaults(
  context: Context,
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

export type Prepared = { issue: SubIssue; commit: string; shift?: Shift } | { issue: SubIssue; failure: Failure };

/** Has an agent do the sub-issue on top of `parent`, and verifies the commit that is made from its work. */
export async function prepare(context: Context, issue: SubIssue, parent: string): Promise<Prepared> {
  const { top, journal, agent, log } = context;
  const pending = await refValue(top, pendingRef(context, issue.id));
  if (pending) return { issue, commit: pending };

  const shift = await runShift(context, issue.id, parent, (place) =>
    subIssuePrompt(place, issue, journal.reasonsFor(issue.id).at(-1)),
  );
  const failed = (cause: Failure['cause'], message: string): Prepared => ({
    issue,
    failure: { issue: issue.id, cause, message, keptAt: shift.folder },
  });
  if ('fault' in shift.outcome) return failed('agent', shift.outcome.fault);
  const { manifest, tree } = shift.outcome;
  const blocker = manifest.failures?.find(({ cause }) => cause === 'blocker');
  if (blocker) return failed('blocked', `${blocker.title}: ${blocker.detail ?? manifest.summary}`);

  // Discoveries travel in the commit, so that they survive a kill with it.
  const discoveries = (manifest.newBehaviors ?? []).map(oneLine).filter(Boolean);
  if (discoveries.length > MAX_DISCOVERIES)
    return failed('agent', `its manifest has more than ${MAX_DISCOVERIES} newBehaviors`);
  const trailers = [journal.trailerFor(issue.id), ...discoveries.map((behavior) => DISCOVERY + behavior)];
  const commit = await commitTree(top, tree, [parent], agent.redact(`${subjectOf(issue)}\n\n${trailers.join('\n')}\n`));
  log(`  ${issue.id}: written, verifying`);
  const faults = await gateFaults(context, issue, parent, commit);
  if (faults) return failed('gate', faults);
  await updateRef(top, pendingRef(context, issue.id), commit);
  return { issue, commit, shift };
}

/** The commit on the branch that finishes the sub-issue, if there is one. */
export async function landedCommit(context: Context, id: string): Promise<CommitEntry | undefined> {
  return (await historyOf(context)).find(({ body }) => body.split('\n').includes(context.journal.trailerFor(id)));
}

/** Puts a verified commit on the branch, after those of the same layer. */
export async function land(
  context: Context,
  { issue, commit, shift }: Extract<Prepared, { commit: string }>,
): Promise<Failure | undefined> {
  const { top, ref } = context;
  const tip = await tipOf(context);
  const { tree, conflicts } = await mergeTrees(top, tip, commit);
  if (conflicts.length > 0) {
    // The next try must start from the new tip, not meet this conflict again.
    await updateRef(top, '-d', pendingRef(context, issue.id));
    return {
      issue: issue.id,
      cause: 'conflict',
      message: `commit ${commit} conflicts in ${conflicts.join(', ')}`,
      keptAt: shift?.folder,
    };
  }
  const message = await git(top, ['log', '-1', '--format=%B', commit]);
  await updateRef(top, ref, await commitTree(top, tree, [tip], `${message}\n`), tip);
  await shift?.remove();
  return undefined;
}

/** Files what a landed sub-issue discovered, then closes it. Safe to repeat. */
export async function close(context: Context, id: string): Promise<void> {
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
