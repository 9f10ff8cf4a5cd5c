import { runAt } from '../../checks/at-commit.js';
import { commitTree, isAncestor, mergeTrees } from '../../host/branches.js';
import { git, gitRecords } from '../../host/git.js';
import { withWorkspace } from '../../workspace/workspace.js';
import type { WorkItem } from '../trackers/work-item.js';
import { leakIn } from './branch.js';
import {
  asFailure,
  type DispatchContext,
  type DispatchFailure,
  faultsOf,
  isTrackerFile,
  stop,
  tipOf,
} from './context.js';
import { askAgent, reviewPrompt } from './prompts.js';
import { checkWhole, scenarioTags } from './scenarios.js';

const ORIGIN_MAIN = 'refs/remotes/origin/main';

/** What landing the branch would publish besides its own work and the tracker's files. */
async function unpushedFiles({ top, journal, tracker }: DispatchContext, main: string): Promise<string[]> {
  const range = `${main}..${journal.state.base}`;
  const files = await gitRecords(top, ['log', '-z', '--format=', '--name-only', range, '--']);
  return [...new Set(files)].filter((file) => !isTrackerFile(top, tracker, file));
}

/** Lands the branch on origin's main, once it is approved and the tree that would land has passed. Never forces. */
async function integrate(context: DispatchContext, work: WorkItem, command?: string): Promise<void> {
  const { top, workId } = context;
  const { signal } = context.project;
  // Not read from FETCH_HEAD, which an editor's fetch or another dispatch may rewrite with another branch.
  await git(top, ['fetch', '--quiet', 'origin', `+refs/heads/main:${ORIGIN_MAIN}`], { signal });
  const [main, tip] = [await git(top, ['rev-parse', ORIGIN_MAIN]), await tipOf(context)];
  const unpushed = (await unpushedFiles(context, main)).slice(0, 5).join(', ');
  if (unpushed) stop('integration', `the branch began from unpushed commits to ${unpushed}; push those first`);
  // The branch may also hold commits that this run did not make.
  const leak = await leakIn(context, main, tip);
  if (leak) stop('integration', `${leak}; take it out of the branch's history first`);
  await review(context, work, tip, command);
  if (await isAncestor(top, tip, main)) return;
  let landing = tip;
  if (!(await isAncestor(top, main, tip))) {
    const { tree, conflicts } = await mergeTrees(top, main, tip);
    if (conflicts.length > 0) stop('conflict', `the branch conflicts with origin's main in ${conflicts.join(', ')}`);
    landing = await commitTree(top, tree, [main, tip], `Merge bc/${workId}\n`);
    const failure = await checkWhole(context, work, landing, command);
    if (failure) stop('integration', `merged with origin's main, ${failure.message}`);
  }
  context.log(`Running the whole suite on ${workId} with origin's main`);
  const faults = faultsOf(await context.testRuns(() => runAt(context.project, landing, main)));
  if (faults) stop('integration', `the tree that would land fails \`run --since\`:\n${faults}`);
  await git(top, ['push', '--quiet', 'origin', `${landing}:refs/heads/main`], { signal });
  context.log(`Landed ${workId} on origin's main`);
}

/** The reviewer works in a workspace that is thrown away, and only an explicit approval with no edit counts. */
async function review(context: DispatchContext, work: WorkItem, tip: string, command?: string): Promise<void> {
  const { top, journal } = context;
  const hasScenarios = scenarioTags(work).length > 0 || command !== undefined;
  const isDue = work.type === 'assign_scenarios' || (work.type === 'request_bugfix' && hasScenarios);
  if (!isDue || journal.state.approved === tip) return;
  const change = await git(top, ['diff', '--no-ext-diff', journal.state.base, tip, '--']);
  const { changed, approved, summary } = await withWorkspace(context.project, async (workspace) => {
    await workspace.show({ commit: tip });
    return askAgent(context, workspace, 'review', (place) => reviewPrompt(place, work.title, change));
  });
  if (changed.length > 0) stop('review', `the reviewer changed ${changed.join(', ')}`);
  if (approved !== true) stop('review', `the reviewer did not approve: ${summary}`);
  journal.state.approved = tip;
  journal.save();
}

/** Integrates the branch, or says why not. */
export async function deliver(context: DispatchContext, command?: string): Promise<DispatchFailure[]> {
  const work = await context.tracker.load();
  try {
    await integrate(context, work, command);
    return [];
  } catch (error) {
    context.project.signal?.throwIfAborted();
    return [asFailure(error, 'integration')];
  }
}
