import { commitTree, isAncestor, mergeTrees } from '../../host/branches.js';
import { git, gitRecords } from '../../host/git.js';
import { messageOf } from '../../model/errors.js';
import { withWorkspace } from '../../workspace/workspace.js';
import type { WorkItem } from '../trackers/work-item.js';
import { askAgent } from './agent-work.js';
import { type DispatchContext, type DispatchFailure, isTrackerFile, tipOf } from './context.js';
import { leakIn } from './leaks.js';
import { reviewPrompt } from './prompts.js';
import { checkWhole } from './scenarios.js';

const ORIGIN_MAIN = 'refs/remotes/origin/main';

/** What landing the branch would publish besides its own work and the tracker's files. */
async function unpushedFiles({ top, journal, tracker }: DispatchContext, main: string): Promise<string[]> {
  const files = await gitRecords(top, [
    'log',
    '-z',
    '--format=',
    '--name-only',
    `${main}..${journal.state.base}`,
    '--',
  ]);
  return [...new Set(files)].filter((file) => !isTrackerFile(top, tracker, file));
}

/** Lands the branch on origin's main. If main has moved, their merge is tested first. Never forces. */
export async function integrate(
  context: DispatchContext,
  work: WorkItem,
  command?: string,
): Promise<DispatchFailure | undefined> {
  const { top, ref, workId } = context;
  const { signal } = context.project;
  const failed = (message: string): DispatchFailure => ({ cause: 'integration', message });
  try {
    // Not read from FETCH_HEAD, which an editor's fetch or another dispatch may rewrite with another branch.
    await git(top, ['fetch', '--quiet', 'origin', `+refs/heads/main:${ORIGIN_MAIN}`], { signal });
    const [main, tip] = [await git(top, ['rev-parse', ORIGIN_MAIN]), await tipOf(context)];
    if (await isAncestor(top, tip, main)) return undefined;
    const unpushed = await unpushedFiles(context, main);
    if (unpushed.length > 0)
      return failed(
        `the branch began from commits that origin's main lacks (they change ${unpushed.slice(0, 5).join(', ')}); push those first`,
      );
    // The branch may also hold commits that this run did not make.
    const leak = await leakIn(context, main, tip);
    if (leak) return failed(`${leak}; take it out of the branch's history first`);
    let landing = tip;
    if (!(await isAncestor(top, main, tip))) {
      const { tree, conflicts } = await mergeTrees(top, main, tip);
      if (conflicts.length > 0)
        return { cause: 'conflict', message: `the branch conflicts with origin's main in ${conflicts.join(', ')}` };
      landing = await commitTree(top, tree, [main, tip], `Merge ${ref.replace('refs/heads/', '')}\n`);
      const failure = await checkWhole(context, work, landing, command);
      if (failure) return failed(`merged with origin's main, ${failure.message}`);
    }
    await git(top, ['push', '--quiet', 'origin', `${landing}:refs/heads/main`], { signal });
    context.log(`Landed ${workId} on origin's main`);
    return undefined;
  } catch (error) {
    signal?.throwIfAborted();
    return failed(messageOf(error));
  }
}

/** The reviewer works in a workspace that is thrown away, and only an explicit approval with no edit counts. */
export async function review(context: DispatchContext, { title }: WorkItem): Promise<DispatchFailure | undefined> {
  const { top, journal } = context;
  const tip = await tipOf(context);
  if (journal.state.approved === tip) return undefined;
  const change = await git(top, ['diff', '--no-ext-diff', journal.state.base, tip, '--']);
  const outcome = await withWorkspace(context.project, async (workspace) => {
    await workspace.show({ commit: tip });
    return askAgent(context, workspace, 'review', (place) => reviewPrompt(place, title, change));
  });
  if ('fault' in outcome) return { cause: 'agent', message: outcome.fault };
  if (outcome.changed.length > 0)
    return { cause: 'review', message: `the reviewer changed ${outcome.changed.join(', ')}` };
  if (outcome.manifest.approved !== true)
    return { cause: 'review', message: `the reviewer did not approve: ${outcome.manifest.summary}` };
  journal.state.approved = tip;
  journal.save();
  return undefined;
}
