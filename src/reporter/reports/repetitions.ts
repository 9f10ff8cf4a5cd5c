// A JSON report does not say which repetition a result is. Only results known to be different ones are added up.
import type { Execution, Run } from '../../model/evidence.js';
import { leafKey } from '../../model/leaf.js';
import type { PlaywrightArgs } from '../playwright-args.js';

export interface UnnumberedRun {
  run: Run;
  /** Reports with one value here are shards of one division of the suite. */
  shardSet: string;
  /** Executions with one mark are, or may be, the same repetition. */
  marks: Map<Execution, string>;
}

/** The shards of one selection hold different repetitions, unless each shard may have divided the suite differently. */
export function shardSetOf({ id, selection: { shard, filters } }: Run, { options }: PlaywrightArgs): string {
  const isStable = shard && ![...options.keys()].some((name) => /^--(last-failed|only-changed|shuffle)/.test(name));
  return isStable ? JSON.stringify([shard.total, filters]) : id;
}

export function subjectOf(execution: Execution): string {
  return `${leafKey(execution)} ${execution.project}`;
}

/** Sets every execution's `repetition`. */
export function numberRepetitions(reports: UnnumberedRun[]): void {
  const numbersOf = new Map<string, Map<string, number>>();
  const keysOf = ({ run, shardSet }: UnnumberedRun, execution: Execution): string[] =>
    [run.id, shardSet].map((group) => `${group} ${subjectOf(execution)}`);
  for (const report of reports)
    for (const [execution, mark] of report.marks)
      for (const key of keysOf(report, execution)) {
        const numbers = numbersOf.get(key) ?? new Map<string, number>();
        numbersOf.set(key, numbers.set(mark, numbers.get(mark) ?? numbers.size));
      }

  for (const report of reports)
    for (const [execution, mark] of report.marks) {
      const owed = report.run.rules.projects.find(({ id }) => id === execution.project)?.repeatEach ?? 1;
      const [inReport, inShards] = keysOf(report, execution).map((key) => numbersOf.get(key));
      const known = (inReport?.size ?? 0) >= owed ? inReport : inShards;
      // Too few: they are numbered past the owed ones, where they can fail but prove nothing.
      execution.repetition = (known?.get(mark) ?? 0) + ((known?.size ?? 0) < owed ? owed : 0);
    }
}
