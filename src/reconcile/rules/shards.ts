import type { Run } from '../../model/evidence.js';

const MAX_NAMED = 8;

/** Says which shards have no evidence, for each selection that no complete set of runs covers. */
export function missingShards(runs: Run[]): string | undefined {
  const sets = new Map<string, { filters: string; total: number; present: Set<number> }>();
  for (const { selection } of runs) {
    const { current, total } = selection.shard ?? { current: 1, total: 1 };
    const filters = selection.filters.join(' ');
    const set = sets.get(`${total} ${filters}`) ?? { filters, total, present: new Set() };
    sets.set(`${total} ${filters}`, set);
    if (current >= 1 && current <= total) set.present.add(current);
  }
  const covered = new Set(
    [...sets.values()].filter(({ total, present }) => present.size === total).map(({ filters }) => filters),
  );
  const gaps = [...sets.values()]
    .filter(({ filters }) => !covered.has(filters) && !covered.has(''))
    .map(({ filters, total, present }) => {
      const names: string[] = [];
      for (let shard = 1; shard <= total && names.length < MAX_NAMED; shard++)
        if (!present.has(shard)) names.push(`${shard}/${total}`);
      const more = total - present.size - names.length;
      return `${names.length > 1 ? 'shards' : 'shard'} ${names.join(', ')}${more > 0 ? ` and ${more} more` : ''}${filters && ` of ${filters}`}`;
    });
  return gaps.length > 0 ? `there is no evidence from ${gaps.join('; ')}` : undefined;
}
