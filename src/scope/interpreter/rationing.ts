import type { Allowance } from './runtime/budget.js';
import { LIMITS } from './runtime/limits.js';

const MOST_OVERRUNS = 3;
const RATION: Allowance = { steps: 100_000, megabytes: 10, processorSeconds: 1, regexMilliseconds: 100 };

/** One endless loop in a shared helper would cost every spec the whole budget. After a few, the others get less. */
export class Rationing {
  /** The first few files that passed a limit, each with the files that its load had read. */
  private readonly overruns = new Map<string, string[]>();

  get allowance(): Allowance {
    return this.overruns.size < MOST_OVERRUNS ? LIMITS : RATION;
  }

  /** Notes a load that passed a limit. If it was rationed, gives the files whose repair could lift the ration. */
  noteOverrun(file: string, filesRead: Iterable<string>): string[] {
    if (this.allowance === RATION) return [...this.overruns.values()].flat();
    this.overruns.set(file, [...filesRead]);
    return [];
  }
}
