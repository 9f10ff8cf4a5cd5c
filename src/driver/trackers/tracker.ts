import { createQueue, type Queue } from '../../host/queue.js';
import { LeafproofError } from '../../model/errors.js';
import { checkGraph, indexById } from '../scheduler.js';
import { BeadsStore } from './beads.js';
import { PlanStore } from './plan.js';
import type { Store, StoredWork } from './work-item.js';
import { ACTOR, kindAndBehavior, type SubIssue, type WorkItem } from './work-item.js';

export interface Tracker {
  /** The absolute path of the plan, which changes as work goes on. */
  file?: string;
  load(): Promise<WorkItem>;
  /** False if someone else has it, or it is blocked or not open. */
  claim(id: string): Promise<boolean>;
  /** Leaves alone a closed sub-issue and someone else's claim. */
  release(id: string): Promise<void>;
  close(id: string): Promise<void>;
  /** Closes each finished group that something waits for, since bd counts an open one as a blocker. */
  closeGroups(): Promise<void>;
  /** Makes it open and unclaimed. */
  reopen(id: string): Promise<void>;
  create(title: string, blockers: string[]): Promise<string>;
}

/** Checks the graph, and adds what follows from it and from the titles. */
function resolveSubIssues({ subIssues, others }: StoredWork): SubIssue[] {
  const byId = indexById([...subIssues, ...others]);
  // Other work counts only where this work waits for it, and its unknown ids are its own concern.
  const graph = new Map(subIssues.map(({ id, blockers }) => [id, blockers]));
  for (const needs of graph.values()) {
    for (const id of needs) {
      const outerNeeds = graph.has(id) ? undefined : byId.get(id)?.blockers.filter((each) => byId.has(each));
      if (outerNeeds) graph.set(id, outerNeeds);
    }
  }
  checkGraph([...graph].map(([id, needs]) => ({ id, needs })));

  return subIssues.map(({ isReady, ...issue }) => {
    const needs = isReady ? [] : issue.blockers.filter((id) => byId.get(id)?.status !== 'closed');
    return { ...issue, ...kindAndBehavior(issue.title), needs, isBlocked: isReady === false || needs.length > 0 };
  });
}

export interface TrackerOptions {
  workId: string;
  /** Default: `plan`. */
  tracker?: 'plan' | 'bd';
  /** Default: leafproof.plan.yaml. */
  plan?: string;
  env?: NodeJS.ProcessEnv;
}

export function openTracker(options: TrackerOptions & { root: string }, inTurn: Queue = createQueue()): Tracker {
  const { root, workId, tracker, plan = 'leafproof.plan.yaml', env = process.env } = options;
  const store: Store = tracker === 'bd' ? new BeadsStore(root, workId, env) : new PlanStore(root, workId, plan);

  const load = async (): Promise<WorkItem> => {
    const work = await store.read();
    const { title, type = 'assign_scenarios', scenarios } = work;
    return { title, type, scenarios, subIssues: resolveSubIssues(work) };
  };
  const withIssue = <T>(id: string, change: (issue: SubIssue) => Promise<T>): Promise<T> =>
    inTurn(async () => {
      const issue = (await load()).subIssues.find((candidate) => candidate.id === id);
      if (!issue) throw new LeafproofError('config', `${workId} has no sub-issue ${id}.`);
      return change(issue);
    });

  return {
    file: store.file,
    load: () => inTurn(load),
    claim: (id) =>
      withIssue(id, async ({ status, isBlocked, claimedBy }) => {
        if (status !== 'open' || isBlocked || (claimedBy ?? ACTOR) !== ACTOR) return false;
        // bd refuses a claim while there is an assignee, even the same one.
        if (claimedBy) await store.setStatus(id, 'open');
        try {
          await store.setStatus(id, 'in_progress');
          return true;
        } catch (error) {
          // bd's errors have no fixed shape, so only the issue itself tells a lost race from a fault.
          const now = (await store.read()).subIssues.find((issue) => issue.id === id);
          if (now?.claimedBy ? now.claimedBy !== ACTOR : now?.isReady === false) return false;
          throw error;
        }
      }),
    release: (id) =>
      withIssue(id, async ({ status, claimedBy }) => {
        if (status !== 'closed' && claimedBy === ACTOR) await store.setStatus(id, 'open');
      }),
    close: (id) => withIssue(id, () => store.setStatus(id, 'closed')),
    closeGroups: () => inTurn(async () => store.closeGroups?.()),
    reopen: (id) => withIssue(id, () => store.setStatus(id, 'open')),
    create: (title, blockers) => inTurn(() => store.create(title, blockers)),
  };
}
