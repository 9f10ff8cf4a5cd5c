import type { Run } from '../../model/evidence.js';
import { readableFilter } from '../../model/filters.js';
import type { Inventory, Leaf } from '../../model/inventory.js';
import { firstFew } from '../../model/text.js';
import type { Admission } from '../admit.js';
import { KINDS } from '../kinds.js';
import type { Slot } from '../ledger.js';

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
      return `${names.length > 1 ? 'shards' : 'shard'} ${firstFew(names, MAX_NAMED, total - present.size)}${job}`;
    });
  return gaps.length > 0 ? `there is no evidence from ${gaps.join('; ')}` : undefined;
}

export interface Explanation {
  cause: string;
  remedy?: string;
}

const MAX_FILTERS = 4;

function earlyStop(runs: Run[]): Explanation {
  const status = runs.find(({ status }) => status === 'timedout' || status === 'interrupted')?.status;
  if (status === 'timedout')
    return { cause: 'the run reached its global timeout first', remedy: 'Raise globalTimeout.' };
  if (status) return { cause: 'the run was interrupted first', remedy: KINDS.interrupted.remedy };
  return {
    cause: 'an earlier failure stopped it (max failures, a setup project, a beforeAll hook or a serial group)',
    remedy: 'Fix the earlier failure and run again.',
  };
}

function leftOut(inventory: Inventory, { runs, problems }: Admission): Explanation | undefined {
  if (problems.length > 0)
    return {
      cause: runs.length > 0 ? 'some evidence was rejected' : 'no usable run was recorded',
      remedy: 'Settle the finding above, then run the tests.',
    };
  if (runs.some(({ errors, executions }) => errors.length > 0 && executions.length === 0))
    return { cause: 'the run failed before any test started', remedy: KINDS['run-error'].remedy };
  const focused = inventory.leaves.find(({ only }) => only);
  if (focused)
    return {
      cause: `.only at ${focused.declaredIn ?? focused.file}:${focused.line} hid it`,
      remedy: 'Remove .only, and set forbidOnly in CI.',
    };
  const shards = missingShards(runs);
  if (shards) return { cause: shards, remedy: KINDS['missing-shard'].remedy };
  const filters = [...new Set(runs.flatMap(({ selection }) => selection.filters))];
  if (filters.length === 0) return undefined;
  const words = filters.map((filter) =>
    filter.startsWith('-') ? filter : `the file filter ${readableFilter(filter)}`,
  );
  return { cause: `the run used ${firstFew(words, MAX_FILTERS)}` };
}

/** The likely reason that a slot has no result. */
export function absenceExplainer(inventory: Inventory, admission: Admission): (leaf: Leaf, slot: Slot) => Explanation {
  const stopped = earlyStop(admission.runs);
  const common = leftOut(inventory, admission);
  return (leaf, slot) => {
    if (slot.executions.length > 0) return stopped;
    if (common) return common;
    return admission.runs.some(({ sources }) => Object.hasOwn(sources, leaf.file))
      ? {
          cause: 'Playwright loaded its file and did not schedule it',
          remedy: 'Look for a reporter that excludes tests, or a .only.',
        }
      : { cause: 'the run did not include its file, which may be newer than the run', remedy: 'Run the tests again.' };
  };
}
