import { z } from 'zod';
import { groupBy } from '../../model/collections.js';
import { LeafproofError } from '../../model/errors.js';
import { workTypeSchema } from '../../model/plan.js';
import { indexById } from '../scheduler.js';
import type { StoredIssue, StoredWork } from './work-item.js';

export const beadSchema = z.object({
  id: z.string(),
  title: z.string(),
  description: z.string().nullish(),
  status: z.string(),
  issue_type: z.string().nullish(),
  assignee: z.string().nullish(),
  labels: z.array(z.string()).nullish(),
  dependencies: z.array(z.object({ depends_on_id: z.string(), type: z.string() })).nullish(),
});

export type Bead = z.infer<typeof beadSchema>;

function targetsOf({ dependencies }: Bead, edge: 'blocks' | 'parent-child'): string[] {
  return (dependencies ?? []).filter(({ type }) => type === edge).map(({ depends_on_id }) => depends_on_id);
}

function scenariosOf({ labels }: Bead): string[] {
  return (labels ?? []).flatMap((label) => /^scenario:(.+)/.exec(label)?.[1] ?? []);
}

function storedIssue(bead: Bead, blockers: string[]): StoredIssue {
  const { id, title, description, status, assignee } = bead;
  return {
    id,
    title,
    description: description ?? '',
    // Any other status, such as deferred, is neither done nor free to take.
    status: status === 'open' || status === 'closed' ? status : 'in_progress',
    blockers: [...new Set(blockers)],
    claimedBy: assignee || undefined,
    scenarios: scenariosOf(bead),
  };
}

/** The sub-issues are the descendants that have no children. Those that do, and epics, only group them. */
export function workOf(beads: Bead[], workId: string): StoredWork {
  const byId = indexById(beads);
  const work = byId.get(workId);
  if (!work) throw new LeafproofError('config', `bd has no work item ${workId}.`);

  const lineOf = (bead: Bead): Bead[] => {
    const line = new Set([bead]);
    for (const member of line) for (const id of targetsOf(member, 'parent-child')) line.add(byId.get(id) ?? member);
    return [...line];
  };
  const parents = new Set(beads.flatMap((bead) => targetsOf(bead, 'parent-child')));
  const leaves = beads
    .filter(
      (bead) => bead !== work && !parents.has(bead.id) && bead.issue_type !== 'epic' && bead.issue_type !== 'gate',
    )
    .map((bead) => ({ bead, line: lineOf(bead) }))
    .filter(({ line }) => line.includes(work))
    .sort((a, b) => a.bead.id.localeCompare(b.bead.id, 'en', { numeric: true }));
  const below = groupBy(leaves, ({ line }) => line.map(({ id }) => id));
  const membersOf = (id: string): string[] => below.get(id)?.map(({ bead }) => bead.id) ?? [id];
  // A child waits for whatever its parents wait for, and waiting for a group is waiting for its members.
  const subIssues = leaves.map(({ bead, line }) =>
    storedIssue(bead, line.flatMap((member) => targetsOf(member, 'blocks')).flatMap(membersOf)),
  );
  const inside = indexById(subIssues);
  return {
    title: work.title,
    type: workTypeSchema.options.find((type) => work.labels?.includes(type)),
    scenarios: scenariosOf(work),
    subIssues,
    others: beads.filter(({ id }) => !inside.has(id)).map((bead) => storedIssue(bead, targetsOf(bead, 'blocks'))),
  };
}
