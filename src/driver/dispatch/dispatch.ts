import fs from 'node:fs';
import path from 'node:path';
import { openProject } from '../../checks/project.js';
import { refValue, updateRef } from '../../host/branches.js';
import { git, gitRecords } from '../../host/git.js';
import { withLock } from '../../host/lock.js';
import { createQueue } from '../../host/queue.js';
import { requireRepository, resolveCommit } from '../../host/revision.js';
import { sweepTemporary } from '../../host/temporary.js';
import { LeafproofError } from '../../model/errors.js';
import { type AgentOptions, createAgent } from '../agents/agent.js';
import { openTracker, type SubIssue, type Tracker } from '../trackers/tracker.js';
import { type Context, type Failure, isTrackerFile, tipOf } from './context.js';
import { drain, layersOf } from './drain.js';
import { integrate, review } from './integrate.js';
import { Journal } from './journal.js';
import { checkWhole, redsWithoutGreen, relevantSubIssue, scenarioTags } from './scenarios.js';
import { Worktrees } from './worktrees.js';

export interface WorkOptions {
  workId: string;
  projectRoot?: string;
  config?: string;
  /** Default: `plan`. */
  tracker?: 'plan' | 'bd';
  /** Default: leafproof.plan.yaml. */
  plan?: string;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

/** The flags of `leafproof dispatch`. */
export interface DispatchOptions extends WorkOptions, AgentOptions {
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
  failures: Failure[];
}

/** The layers that `dispatch` would run, and the sub-issues that none can take. It changes nothing. */
export async function planLayers(options: WorkOptions): Promise<{ layers: SubIssue[][]; blocked: SubIssue[] }> {
  const { root } = await openProject(options);
  const { subIssues } = await openTracker({ ...options, root }).load();
  const layers = layersOf(subIssues);
  const taken = new Set(layers.flat());
  return { layers, blocked: subIssues.filter((issue) => issue.status !== 'closed' && !taken.has(issue)) };
}

/** Agents start from a commit, so they would not see uncommitted work. */
async function requireReady(top: string, ref: string, tracker: Tracker): Promise<void> {
  const refuse = (message: string): never => {
    throw new LeafproofError('usage', message);
  };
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

/** Drains the graph, and runs the scenarios until they pass or the rounds are spent. */
async function build(context: Context, layers: string[][], options: DispatchOptions): Promise<Failure[]> {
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
    journal.state.reopenings.push({ id: issue.id, reason: context.agent.redact(failure.message) });
    journal.save();
    await tracker.reopen(issue.id);
  }
}

async function deliver(context: Context, { scenarioCmd }: DispatchOptions): Promise<Failure | undefined> {
  const work = await context.tracker.load();
  const hasScenarios = scenarioTags(work).length > 0 || scenarioCmd !== undefined;
  const needsReview = work.type === 'assign_scenarios' || (work.type === 'request_bugfix' && hasScenarios);
  return (await integrate(context, work, scenarioCmd)) ?? (needsReview ? review(context, work) : undefined);
}

/** Makes the branch, unless an earlier dispatch has, and opens its journal in `folder`. */
async function openBranch({ top, ref, workId, tracker }: Omit<Context, 'journal'>, folder: string): Promise<Journal> {
  const [head, existing] = [await resolveCommit(top, 'HEAD'), await refValue(top, ref)];
  if (existing) return new Journal(folder, await git(top, ['merge-base', head, existing]));
  if ((await tracker.load()).subIssues.every(({ status }) => status === 'closed'))
    throw new LeafproofError('usage', `Every sub-issue of ${workId} is closed, and there is no branch bc/${workId}.`);
  const journal = new Journal(folder, head);
  Object.assign(journal.state, { base: head, reopenings: [] });
  journal.save();
  await updateRef(top, ref, head, '');
  return journal;
}

async function perform(context: Context, options: DispatchOptions): Promise<DispatchResult> {
  const { workId, journal, worktrees } = context;
  let kept: string[] = [];
  try {
    await worktrees.sweep();
    await sweepTemporary();
    const layers: string[][] = [];
    const failures = await build(context, layers, options);
    const undelivered = failures.length === 0 && options.integrate ? await deliver(context, options) : undefined;
    if (undelivered) failures.push(undelivered);
    const success = options.integrate ? 'work_done' : 'drained';
    const status =
      failures.length === 0 ? success : failures.every(({ cause }) => cause === 'blocked') ? 'blocked' : 'failed';
    const reopened = journal.state.reopenings.map(({ id }) => id);
    const head = await tipOf(context);
    options.signal?.throwIfAborted();
    kept = failures.flatMap(({ keptAt }) => keptAt ?? []);
    return { workId, status, branch: `bc/${workId}`, head, layers, reopened, failures };
  } finally {
    await worktrees.close(kept);
  }
}

/**
 * Drains a work item's graph of RED and GREEN sub-issues onto the branch `bc/<workId>`, proving each by running it.
 * @throws LeafproofError, before any agent starts, for bad options, an unclean tree, or a graph that cannot be read.
 */
export async function dispatch(options: DispatchOptions): Promise<DispatchResult> {
  const { workId, projectRoot, config, signal, concurrency = 1, maxRounds = 0, log = (): void => {} } = options;
  if (!(Number.isInteger(concurrency) && concurrency >= 1 && Number.isInteger(maxRounds) && maxRounds >= 0))
    throw new LeafproofError('usage', '--concurrency must be a whole number from 1, and --max-rounds from 0.');
  const agent = createAgent(options);
  const project = await openProject({ projectRoot, config, signal, env: agent.testEnv });
  const top = requireRepository(project.root);
  const folder = path.resolve(top, await git(top, ['rev-parse', '--git-common-dir']), 'leafproof');
  fs.mkdirSync(folder, { recursive: true });
  // Dispatches of other work may run beside this one, and share the plan, the ports and the repository.
  const tracker = openTracker({ ...options, root: project.root, inTurn: createQueue({ folder, key: 'tracker' }) });
  const testRuns = createQueue({ folder, key: 'tests', whileHeld: () => signal?.throwIfAborted() });
  const worktrees = new Worktrees(top, createQueue({ folder, key: 'worktrees' }));
  if ((await tracker.load()).subIssues.length === 0) throw new LeafproofError('usage', `${workId} has no sub-issues.`);
  const ref = `refs/heads/bc/${workId}`;
  await requireReady(top, ref, tracker);

  const whileHeld = (pid: number): never => {
    throw new LeafproofError('usage', `Process ${pid} is already dispatching ${workId}. Wait for it, or end it.`);
  };
  return withLock({ folder, key: ref, whileHeld }, async () => {
    const opened = { workId, project, top, ref, agent, tracker, log, testRuns, worktrees };
    const journal = await openBranch(opened, path.join(folder, encodeURIComponent(workId)));
    return JSON.parse(agent.redact(JSON.stringify(await perform({ ...opened, journal }, options))));
  });
}
