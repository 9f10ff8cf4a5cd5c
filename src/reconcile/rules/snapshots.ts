import type { Execution } from '../../model/evidence.js';
import { identityOf } from '../../model/leaf.js';
import type { Problem } from '../../model/problem.js';
import type { Account } from '../ledger.js';

/** Whether a project's config ignores snapshots: in one lane, or with no lane named in any. */
export type IgnoresSnapshots = (project: string, lane?: string) => boolean;

const IGNORED = {
  cause: 'the config sets ignoreSnapshots, and no other project compared them',
  remedy: 'Run it in a project or lane that does not ignore snapshots.',
};
const WRITTEN = {
  cause: "the config's updateSnapshots let it write its snapshot",
  remedy: 'Review the snapshot, then run again.',
};

/** A test's snapshot assertions that were ignored or written, and that no other project compared. */
export function uncomparedSnapshots(
  { leaf, slots, elsewhere }: Account,
  ignores: IgnoresSnapshots,
): Problem | undefined {
  const usesIn = (executions: Execution[], lane?: string) =>
    executions.flatMap(({ project, attempts }) =>
      attempts.flatMap(({ snapshots }) =>
        (snapshots?.at ?? []).map((at) => ({
          at,
          project,
          written: snapshots?.written,
          ignored: ignores(project, lane),
        })),
      ),
    );
  const owed = slots.flatMap(({ executions, lane }) => usesIn(executions, lane));
  const all = [...owed, ...usesIn(elsewhere)];
  // To compare with what this very run wrote proves nothing.
  const isFresh = (at: string, project: string): boolean =>
    all.some((use) => use.at === at && (use.written === 'shared' || (use.written && use.project === project)));
  const isCompared = (place: string): boolean =>
    all.some(({ at, project, ignored }) => at === place && !ignored && !isFresh(at, project));
  const lacking = owed.filter(({ at, written, ignored }) => (written || ignored) && !isCompared(at));
  if (lacking.length === 0) return undefined;
  return {
    kind: 'snapshots-not-compared',
    ...identityOf(leaf),
    projects: [...new Set(lacking.map(({ project }) => project))],
    ...(lacking.some(({ written }) => written) ? WRITTEN : IGNORED),
  };
}
