// A JSON report does not say which repetition a result is. Only results known to be different ones are added up.
import type { Execution, Run } from '../../model/evidence.js';
import { leafKey } from '../../model/leaf.js';

export interface UnnumberedRun {
  run: Run;
  /** Executions with one mark are, or may be, the same repetition. */
  marks: Map<Execution, string>;
}

/** The shards of one selection hold different repetitions, unless the selection depends on what ran or changed before. */
function shardSetOf({ id, selection: { shard, filters } }: Run): string {
  const isStable = shard && !filters.some((filter) => /^--(last-failed|only-changed|test-list)/.test(filter));
  return isStable ? JSON.stringify([shard.total, filters]) : id;
}

export function subjectOf(execution: Execution): string {
  return `${leafKey(execution)} ${execution.project}`;
}

/** Sets every execution's `repetition`. */
export function numberRepetitions(reports: UnnumberedRun[]): void {
  const marksOf = new Map<string, string[]>();
  const keysOf = (run: Run, execution: Execution): string[] =>
    [run.id, shardSetOf(run)].map((group) => `${group} ${subjectOf(execution)}`);
  for (const { run, marks } of reports)
    for (const [execution, mark] of marks)
      for (const key of keysOf(run, execution)) marksOf.set(key, [...new Set([...(marksOf.get(key) ?? []), mark])]);

  for (const { run, marks } of reports)
    for (const [execution, mark] of marks) {
      const owed = run.rules.projects.find(({ id }) => id === execution.project)?.repeatEach ?? 1;
      const [inReport = [], inShards = []] = keysOf(run, execution).map((key) => marksOf.get(key));
      const known = inReport.length >= owed ? inReport : inShards;
      // Too few: they are numbered past the owed ones, where they can fail but prove nothing.
      execution.repetition = known.indexOf(mark) + (known.length < owed ? owed : 0);
    }
}
