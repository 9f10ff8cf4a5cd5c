import type { TestError, TestStep } from '@playwright/test/reporter';
import type { Expects, Position } from '../model/evidence.js';
import { positionName } from '../model/problem.js';

type Failed = NonNullable<Expects['failed']>[number];

/**
 * Where an attempt's expect steps ran, each place once. With `describe`, also those that failed or never ended:
 * only a passing attempt needs them, since any other has its errors.
 */
export function expectsOf(
  steps: TestStep[],
  relative: (file: string) => string,
  describe?: (error: TestError) => { message: string },
): Expects {
  const ran = new Map<string, Set<string>>();
  const failed = new Map<string, Failed>();
  const unfinished = new Map<string, Position>();

  const record = ({ error, duration }: TestStep, at: Position, isNested: boolean): void => {
    ran.set(at.file, (ran.get(at.file) ?? new Set<string>()).add(`${at.line}:${at.column}`));
    // poll, toPass and toThrow decide themselves what the steps within them mean.
    if (isNested || !describe) return;
    const key = positionName(at);
    const earlier = failed.get(key);
    if (error) failed.set(key, { at, message: earlier?.message ?? describe(error).message });
    else if (duration < 0) unfinished.set(key, at);
    else if (earlier) earlier.thenPassed = true;
  };
  const visit = (step: TestStep, isNested: boolean): void => {
    const { category, location } = step;
    if (category === 'expect' && location)
      record(step, { file: relative(location.file), line: location.line, column: location.column }, isNested);
    for (const child of step.steps) visit(child, isNested || category === 'expect');
  };
  for (const step of steps) visit(step, false);

  return {
    ran: Object.fromEntries([...ran].map(([file, points]) => [file, [...points]])),
    ...(failed.size > 0 && { failed: [...failed.values()] }),
    ...(unfinished.size > 0 && { unfinished: [...unfinished.values()] }),
  };
}
