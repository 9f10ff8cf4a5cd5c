import type { Run } from '../model/evidence.js';
import type { Inventory } from '../model/inventory.js';
import { titleKey } from '../model/leaf.js';
import { isOlderThan } from '../model/versions.js';

/**
 * Before 1.58, Playwright may run an ES module before its source map arrives, and then reports positions in the
 * compiled code. A file has one test of each title path, so the source can say where each one is.
 */
export function withSourcePositions(run: Run, { leaves }: Inventory): Run {
  if (!isOlderThan(run.rules.playwrightVersion, 58)) return run;
  const byTitle = new Map(leaves.map((leaf) => [titleKey(leaf), leaf]));
  const executions = run.executions.map((execution) => {
    const { line, column } = byTitle.get(titleKey(execution)) ?? execution;
    return { ...execution, line, column };
  });
  return { ...run, executions };
}
