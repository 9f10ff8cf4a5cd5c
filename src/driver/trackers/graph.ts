import { LeafproofError } from '../../model/errors.js';
import type { StoredIssue, StoredWork } from './store.js';
import type { SubIssue } from './tracker.js';

const PREFIX = /^\s*(?:(red|green)\s*:|\[(red|green)\]\s*:?|test\((red)\):|feat\((green)\):)/i;

function kindAndBehavior(title: string): Pick<SubIssue, 'kind' | 'behavior'> {
  const [prefix = '', ...words] = PREFIX.exec(title) ?? [];
  const kind = (words.find(Boolean)?.toLowerCase() ?? 'other') as SubIssue['kind'];
  return { kind, behavior: title.slice(prefix.length).trim() };
}

export function indexById<T extends { id: string }>(items: T[]): Map<string, T> {
  const byId = new Map<string, T>();
  for (const item of items) {
    if (byId.has(item.id)) throw new LeafproofError('config', `The id ${item.id} is used twice.`);
    byId.set(item.id, item);
  }
  return byId;
}

/** Walks without recursion, since a plan may be one long chain. */
function refuseCycles(starts: StoredIssue[], byId: Map<string, StoredIssue>): void {
  const cleared = new Set<string>();
  const trail = new Set<string>();
  const pending = starts.map(({ id }) => ({ id, isLeaving: false })).reverse();
  for (let step = pending.pop(); step; step = pending.pop()) {
    const { id, isLeaving } = step;
    if (isLeaving) {
      trail.delete(id);
      cleared.add(id);
    } else if (trail.has(id)) {
      const cycle = [...[...trail].slice([...trail].indexOf(id)), id].join(' needs ');
      throw new LeafproofError('config', `The sub-issues form a cycle: ${cycle}.`);
    } else if (!cleared.has(id)) {
      trail.add(id);
      pending.push({ id, isLeaving: true });
      for (const blocker of byId.get(id)?.blockers.toReversed() ?? []) pending.push({ id: blocker, isLeaving: false });
    }
  }
}

/** Checks the graph, and adds what follows from it and from the titles. */
export function resolveSubIssues({ subIssues, others }: StoredWork): SubIssue[] {
  const byId = indexById([...subIssues, ...others]);
  refuseCycles(subIssues, byId);
  return subIssues.map((issue) => {
    const unknown = issue.blockers.find((id) => !byId.has(id));
    if (unknown !== undefined) throw new LeafproofError('config', `${issue.id} needs the unknown id ${unknown}.`);
    const isBlocked = issue.blockers.some((id) => byId.get(id)?.status !== 'closed');
    return { ...issue, ...kindAndBehavior(issue.title), isBlocked };
  });
}
