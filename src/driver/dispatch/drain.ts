import { runUnits } from '../scheduler.js';
import { ACTOR, type SubIssue } from '../trackers/work-item.js';
import { type DispatchContext, type DispatchFailure, historyOf, tipOf } from './context.js';
import { close, land, landedCommit, pendingWork } from './landing.js';
import { type Prepared, prepare } from './sub-issue.js';

/** An agent that discovers a behaviour in every answer would otherwise never let the graph drain. */
const MAX_DISCOVERED_SUB_ISSUES = 100;
const ENDLESS = `agents discovered over ${MAX_DISCOVERED_SUB_ISSUES} sub-issues; look at them, then dispatch again`;
const NOT_CLOSED = 'the tracker did not close it';

function whyWaiting({ id, status, claimedBy, needs }: SubIssue): DispatchFailure {
  const message =
    status === 'in_progress' || claimedBy
      ? `it is claimed by ${claimedBy ?? 'someone else'}`
      : `it waits for ${needs.join(', ') || '`bd ready` to list it'}`;
  return { issue: id, cause: 'blocked', message };
}

/** Settles the claims of a dispatch that was killed: what has landed is closed, and the rest is open again. */
async function recover(context: DispatchContext): Promise<void> {
  const { tracker } = context;
  for (const { id, status, claimedBy } of (await tracker.load()).subIssues) {
    if (status === 'in_progress' && claimedBy === ACTOR) {
      const landed = await landedCommit(context, id);
      await (landed ? close(context, id, landed.body) : tracker.release(id));
    } else if (status === 'closed' && context.journal.reasonsFor(id).length > 0 && !(await landedCommit(context, id))) {
      // It was killed between noting a reopening and making it.
      await tracker.reopen(id);
    }
  }
}

async function runLayer(
  context: DispatchContext,
  claimed: SubIssue[],
  concurrency: number | undefined,
): Promise<DispatchFailure[]> {
  const { tracker, project, log } = context;
  const parent = await tipOf(context);
  const verifiedEarlier = await pendingWork(context);
  const prepared = await runUnits(claimed, async (issue) => verifiedEarlier(issue) ?? prepare(context, issue, parent), {
    concurrency,
    signal: project.signal,
  });
  const failures: DispatchFailure[] = [];
  // A RED was proven on the layer's parent, so it lands before anything that could make it pass.
  const rank = ({ issue }: Prepared): number => Number(issue.kind !== 'red');
  let tip = await tipOf(context);
  for (const each of prepared.toSorted((a, b) => rank(a) - rank(b))) {
    const { id } = each.issue;
    const outcome = 'failure' in each ? each.failure : await land(context, each, tip);
    if (typeof outcome !== 'string') {
      failures.push(outcome);
      await tracker.release(id);
      log(`  ${id}: failed (${outcome.cause})`);
    } else if ('message' in each) {
      tip = outcome;
      await close(context, id, each.message);
      log(`  ${id}: closed`);
    }
  }
  for (const { id, status } of (await tracker.load()).subIssues) {
    const hasLanded = claimed.some((issue) => issue.id === id) && !failures.some(({ issue }) => issue === id);
    if (hasLanded && status !== 'closed') failures.push({ issue: id, cause: 'blocked', message: NOT_CLOSED });
  }
  return failures;
}

/** Works through the graph, layer by layer, until it is drained or a layer fails. Adds each layer's ids to `layers`. */
export async function drain(
  context: DispatchContext,
  layers: string[][],
  concurrency?: number,
): Promise<DispatchFailure[]> {
  const { tracker, journal, log } = context;
  await recover(context);
  const limit = (await tracker.load()).subIssues.length + MAX_DISCOVERED_SUB_ISSUES;
  for (;;) {
    await tracker.closeGroups();
    const { subIssues } = await tracker.load();
    if (subIssues.length > limit) return [{ cause: 'blocked', message: ENDLESS }];
    const remaining = subIssues.filter(({ status }) => status !== 'closed');
    const claimed: SubIssue[] = [];
    const landed = (await historyOf(context)).flatMap(({ body }) => body.split('\n'));
    for (const issue of remaining.filter(({ status, isBlocked }) => status === 'open' && !isBlocked)) {
      // Someone reopened it, so its old commit must not count for this turn.
      if (landed.includes(journal.trailerFor(issue.id))) journal.noteReopening(issue.id, '');
      if (await tracker.claim(issue.id)) claimed.push(issue);
    }
    if (claimed.length === 0) return remaining.map(whyWaiting);
    const ids = claimed.map(({ id }) => id);
    layers.push(ids);
    log(`Layer ${layers.length}: ${ids.join(', ')} (${remaining.length} of ${subIssues.length} left)`);
    const failures = await runLayer(context, claimed, concurrency).catch(async (error) => {
      await recover(context);
      throw error;
    });
    if (failures.length > 0) return failures;
  }
}
