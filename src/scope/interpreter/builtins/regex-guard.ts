// A regular expression can backtrack for ever, and only the vm module's timeout can interrupt it.

import vm from 'node:vm';
import { processorSeconds } from '../runtime/budget.js';
import { LimitExceeded } from '../runtime/limits.js';
import type { DryRun } from '../runtime/run.js';

const RUN_GUARDED = new vm.Script('operation()');
/** What the timeout's thread costs. */
const GUARDED_STEPS = 80;
let guardContext: vm.Context | undefined;

/** The most ways in which a pattern can match at one place in a text, or more. */
function waysToMatch({ source }: RegExp, textLength: number): number {
  const bare = source.replace(/\\./gs, 'x').replace(/\[[^\]]*\]/g, 'x');
  if (/\)[*+{]/.test(bare)) return Number.POSITIVE_INFINITY;
  const count = (pattern: RegExp): number => bare.match(pattern)?.length ?? 0;
  return (textLength + 1) ** count(/[*+{]/g) * 2 ** count(/[?|]/g);
}

/** Short text and simple patterns, which titles are made with, need no guard. */
function mayBacktrack(inputs: unknown[]): boolean {
  const pattern = inputs.find((input) => input instanceof RegExp);
  if (!pattern) return false;
  const others = inputs.filter((input) => input !== pattern);
  if (pattern.source.length > 200 || pattern.flags.includes('v') || others.some((input) => typeof input === 'object'))
    return true;
  const length = others.join('').length;
  return length * waysToMatch(pattern, length) > 250_000;
}

/** Runs a host operation on these inputs, under a time limit if one of them could make it backtrack. */
export function guardRegex(run: DryRun, inputs: unknown[], operation: () => unknown): unknown {
  if (!mayBacktrack(inputs)) return operation();
  run.spend(GUARDED_STEPS);
  run.budget.checkClock();
  const limit = run.budget.allowance.regexMilliseconds;
  guardContext ??= vm.createContext();
  guardContext.operation = operation;
  // The timeout goes by the wall clock. On a busy machine the match may hardly have run, so it gets another turn.
  for (let timeout = limit; ; timeout *= 2) {
    const start = processorSeconds();
    try {
      return RUN_GUARDED.runInContext(guardContext, { timeout });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      if ((processorSeconds() - start) * 1000 > limit / 2)
        throw new LimitExceeded(`a regular expression runs for more than ${limit} ms`);
    }
  }
}
