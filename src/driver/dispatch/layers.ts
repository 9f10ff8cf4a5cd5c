import { groupBy } from '../../model/grouping.js';
import type { SubIssue } from '../trackers/tracker.js';

/** The layers in which the unfinished sub-issues would run, if each succeeded. */
export function layersOf(subIssues: SubIssue[]): SubIssue[][] {
  const unfinished = subIssues.filter(({ status }) => status !== 'closed');
  const ids = new Set(unfinished.map(({ id }) => id));
  const waitsFor = new Map(unfinished.map((issue) => [issue, new Set(issue.blockers.filter((id) => ids.has(id)))]));
  const waiters = groupBy(unfinished, ({ blockers }) => blockers);
  const depths = new Map<SubIssue, number>();
  // One that is blocked by none of these waits for other work.
  for (const [issue, { size }] of waitsFor) if (size === 0 && !issue.isBlocked) depths.set(issue, 0);
  for (const [{ id }, depth] of depths)
    for (const waiter of waiters.get(id) ?? []) {
      const left = waitsFor.get(waiter);
      if (left?.delete(id) && left.size === 0) depths.set(waiter, depth + 1);
    }
  const layers = groupBy(unfinished, (issue) => [depths.get(issue)]);
  return [...new Set(depths.values())].map((depth) => layers.get(depth) ?? []);
}
