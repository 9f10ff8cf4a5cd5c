import fs from 'node:fs';
import path from 'node:path';
import { git } from '../../host/git.js';
import { withLock } from '../../host/lock.js';
import { createQueue } from '../../host/queue.js';
import { requireRepository } from '../../host/revision.js';
import { sweepTemporary } from '../../host/temporary.js';
import { openProject } from '../../project/project.js';
import { type AgentChoice, agentFrom } from '../agents/create-agent.js';
import { redactorFor } from '../agents/secrets.js';
import { refuse } from '../messages.js';
import { sortIntoLayers } from '../scheduler.js';
import { openTracker, type TrackerOptions } from '../trackers/tracker.js';
import type { SubIssue } from '../trackers/work-item.js';
import { openBranch, requireReady } from './branch.js';
import { type DispatchContext, type DispatchFailure, tipOf } from './context.js';
import { drain } from './drain.js';
import { deliver } from './integrate.js';
import { checkWhole, redsWithoutGreen, relevantSubIssue } from './scenarios.js';

export interface WorkOptions extends TrackerOptions {
  projectRoot?: string;
  config?: string;
  signal?: AbortSignal;
}

/** The flags of `leafproof dispatch`. */
export interface DispatchOptions extends WorkOptions, AgentChoice {
  concurrency?: number;
  /** A shell command that must succeed on the finished branch. */
  scenarioCmd?: string;
  /** How often failed scenarios may reopen a sub-issue. Default: 2. */
  maxRounds?: number;
  integrate?: boolean;
  log?: (line: string) => void;
}

export interface DispatchResult {
  workId: string;
  /** `drained` is success without `integrate`; `work_done` needs it. */
  status: 'work_done' | 'drained' | 'blocked' | 'failed';
  branch: string;
  head: string;
  /** The ids that each layer of this run took. */
  layers: string[][];
  reopened: string[];
  failures: DispatchFailure[];
}

/** The layers that `dispatch` would run, and the sub-issues that none can take. It changes nothing. */
export async function planLayers(options: WorkOptions): Promise<{ layers: SubIssue[][]; blocked: SubIssue[] }> {
  const { root } = await openProject(options);
  const { subIssues } = await openTracker({ ...options, root }).load();
  const remaining = subIssues.filter(({ status }) => status !== 'closed');
  // What is blocked by no issue, such as a deferred one, is freed by no layer.
  const { layers } = sortIntoLayers(remaining.filter(({ isBlocked, needs }) => !isBlocked || needs.length > 0));
  const taken = new Set(layers.flat());
  return { layers, blocked: remaining.filter((issue) => !taken.has(issue)) };
}

/** Drains the graph, and runs the scenarios until they pass or the rounds are spent. */
async function build(
  context: DispatchContext,
  layers: string[][],
  options: DispatchOptions,
): Promise<DispatchFailure[]> {
  const { tracker, journal, log } = context;
  const { concurrency, scenarioCmd, maxRounds = 2 } = options;
  for (;;) {
    const failures = await drain(context, layers, concurrency);
    if (failures.length > 0) return failures;
    const work = await tracker.load();
    const unbuilt = redsWithoutGreen(work);
    if (unbuilt.length > 0) return unbuilt;
    const failure = await checkWhole(context, work, await tipOf(context), scenarioCmd);
    if (!failure) return [];
    const issue =
      journal.state.reopenings.length < maxRounds ? await relevantSubIssue(context, work, failure) : undefined;
    if (!issue) return [{ cause: 'scenarios', message: failure.message }];
    // An interrupt can fail a scenario, and must not spend a round.
    context.project.signal?.throwIfAborted();
    log(`Reopening ${issue.id}: ${failure.message.split('\n', 1)[0]}`);
    journal.noteReopening(issue.id, context.redactor.redact(failure.message));
    await tracker.reopen(issue.id);
  }
}

function statusOf(failures: DispatchFailure[], { integrate }: DispatchOptions): DispatchResult['status'] {
  if (failures.length === 0) return integrate ? 'work_done' : 'drained';
  return failures.every(({ cause }) => cause === 'blocked') ? 'blocked' : 'failed';
}

async function perform(context: DispatchContext, options: DispatchOptions): Promise<DispatchResult> {
  const { workId, journal, redactor } = context;
  await sweepTemporary();
  const layers: string[][] = [];
  const failures = await build(context, layers, options);
  if (failures.length === 0 && options.integrate) failures.push(...(await deliver(context, options.scenarioCmd)));
  const head = await tipOf(context);
  options.signal?.throwIfAborted();
  return {
    workId,
    status: statusOf(failures, options),
    branch: `bc/${workId}`,
    head,
    layers,
    reopened: journal.state.reopenings.map(({ id }) => id),
    failures: failures.map((failure) => ({ ...failure, message: redactor.redact(failure.message) })),
  };
}

/**
 * Drains a work item's graph of RED and GREEN sub-issues onto the branch `bc/<workId>`, proving each by running it.
 * @throws LeafproofError, before any agent starts, for bad options, an unclean tree, or a graph that cannot be read.
 */
export async function dispatch(options: DispatchOptions): Promise<DispatchResult> {
  const { workId, projectRoot, config, signal, concurrency, maxRounds } = options;
  const isBad = (count: number | undefined, least: number): boolean =>
    count !== undefined && !(Number.isInteger(count) && count >= least);
  if (isBad(concurrency, 1) || isBad(maxRounds, 0))
    refuse('--concurrency must be a whole number from 1, and --max-rounds from 0.');
  const agent = agentFrom(options);
  const project = await openProject({ projectRoot, config, signal, env: agent.testEnv });
  const top = requireRepository(project.root);
  const gitDir = path.resolve(top, await git(top, ['rev-parse', '--git-common-dir']));
  const folder = path.join(gitDir, 'leafproof');
  fs.mkdirSync(folder, { recursive: true });
  // Dispatches of other work may run beside this one, and share the plan, the ports and the repository.
  const tracker = openTracker({ ...options, root: project.root }, createQueue({ folder, key: 'tracker' }));
  const testRuns = createQueue({ folder, key: 'tests', whileHeld: () => signal?.throwIfAborted() });
  if ((await tracker.load()).subIssues.length === 0) refuse(`${workId} has no sub-issues.`);
  const ref = `refs/heads/bc/${workId}`;
  await requireReady(top, ref, tracker);

  const whileHeld = (pid: number): never =>
    refuse(`Process ${pid} is already dispatching ${workId}. Wait for it, or end it.`);
  return withLock({ folder, key: ref, whileHeld }, async () => {
    const redactor = redactorFor(agent, project);
    const log = (line: string): void => options.log?.(redactor.redact(line));
    const opened = { workId, project, top, gitDir, ref, agent, redactor, tracker, log, testRuns };
    const journal = await openBranch(opened, path.join(folder, encodeURIComponent(workId)));
    return perform({ ...opened, journal }, options);
  });
}
