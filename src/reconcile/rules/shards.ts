import type { Run } from '../../model/evidence.js';

const MAX_NAMED = 8;

/** What a run's shard is a shard of, as words that follow its number. */
function jobOf({ job, selection }: Run, filters = selection.filters): string {
  return `${filters.length > 0 ? ` of ${filters.join(' ')}` : ''}${job?.lane ? ` in the lane "${job.lane}"` : ''}`;
}

/** A file filter may be spelt with either separator. */
function keyOf(job: string): string {
  return job.replaceAll('\\', '/');
}

/** Says which shards have no evidence, for each lane and selection that no complete set of runs covers. */
export function missingShards(runs: Run[]): string | undefined {
  const sets = new Map<string, { job: string; unfiltered: string; total: number; present: Set<number> }>();
  for (const run of runs) {
    const { current, total } = run.selection.shard ?? { current: 1, total: 1 };
    const job = jobOf(run);
    const set = sets.get(keyOf(total + job)) ?? { job, unfiltered: jobOf(run, []), total, present: new Set() };
    sets.set(keyOf(total + job), set);
    if (current >= 1 && current <= total) set.present.add(current);
  }
  const covered = new Set(
    [...sets.values()].filter(({ total, present }) => present.size === total).map(({ job }) => keyOf(job)),
  );
  const gaps = [...sets.values()]
    .filter(({ job, unfiltered }) => !covered.has(keyOf(job)) && !covered.has(unfiltered))
    .map(({ job, total, present }) => {
      const names: string[] = [];
      for (let shard = 1; shard <= total && names.length < MAX_NAMED; shard++)
        if (!present.has(shard)) names.push(`${shard}/${total}`);
      const more = total - present.size - names.length;
      return `${names.length > 1 ? 'shards' : 'shard'} ${names.join(', ')}${more > 0 ? ` and ${more} more` : ''}${job}`;
    });
  return gaps.length > 0 ? `there is no evidence from ${gaps.join('; ')}` : undefined;
}
