import type { Evidence, Run } from '../model/evidence.js';
import { globMatcher } from '../model/globs.js';
import type { Inventory } from '../model/inventory.js';
import { titleKey } from '../model/leaf.js';
import { atConfig, type Problem, wholeFile } from '../model/problem.js';
import { rebaseRun } from '../model/rebase.js';
import { changesSince, isChangedImport } from '../model/staleness.js';
import { isOlderThan } from '../model/versions.js';
import type { Policy } from './policy.js';
import { disagreement } from './rules/agreement.js';

/**
 * Before 1.58, Playwright may run an ES module before its source map arrives, and then reports positions in the
 * compiled code. A file has one test of each title path, so the source can say where each one is.
 */
function withSourcePositions(run: Run, { leaves }: Inventory): Run {
  if (!isOlderThan(run.rules.playwrightVersion, 58)) return run;
  const byTitle = new Map(leaves.map((leaf) => [titleKey(leaf), leaf]));
  const executions = run.executions.map((execution) => {
    const { line, column } = byTitle.get(titleKey(execution)) ?? execution;
    if (line === execution.line && column === execution.column) return execution;
    // Its steps have no title to go by, so they count as not measured.
    return { ...execution, line, column, attempts: execution.attempts.map(({ expects: _expects, ...rest }) => rest) };
  });
  return { ...run, executions };
}

/** The files that outdate `run`, each with what happened to it. */
function outdatingChanges(run: Run, inventory: Inventory, isGenerated: (file: string) => boolean): Map<string, string> {
  if (run.importedFrom) return new Map(run.changedDuringRun.map((file) => [file, 'is newer than the report']));
  const changes = new Map<string, string>(changesSince(run, inventory));
  const specs = new Set(run.executions.map(({ file }) => file));
  if (run.configFile) specs.add(atConfig(inventory).file);
  // Results count only for the text that gave them, so "generated" never covers a spec or the config.
  for (const file of changes.keys())
    if (!specs.has(file) && isGenerated(file) && !isChangedImport(file, run, inventory)) changes.delete(file);
  for (const file of inventory.generated ?? []) if (!Object.hasOwn(run.sources, file)) changes.delete(file);
  for (const file of specs) if (!Object.hasOwn(run.sources, file)) changes.set(file, 'has no hash in the evidence');
  return changes;
}

export interface Admission {
  /** The runs whose results count, oldest first, with paths from the project root. */
  runs: Run[];
  problems: Problem[];
}

function withoutRun(lane: string): Pick<Problem, 'cause' | 'remedy'> {
  return {
    cause: `no run counts for the lane "${lane}"`,
    remedy: 'Run it with `leafproof run --lane`, or name the one lane that this check should owe with --lane.',
  };
}

/** Decides which evidence may prove anything, and says why the rest may not. */
export function admit(inventory: Inventory, evidence: Evidence[], policy: Policy, lane: string): Admission {
  const config = atConfig(inventory);
  const problems: Problem[] = [];
  const otherConfigs = new Set<string>();
  const finished: Run[] = [];
  for (const item of evidence) {
    if (item.status === 'unreadable')
      problems.push({ kind: 'unreadable-evidence', ...wholeFile(item.path), cause: item.reason });
    else if (item.configFile !== inventory.rules.configFile) otherConfigs.add(item.configFile ?? 'no config');
    else if (item.status === 'unfinished')
      problems.push({ kind: 'unfinished-run', ...config, detail: `It started at ${item.startedAt}.` });
    else finished.push(withSourcePositions(rebaseRun(item, inventory.configDir), inventory));
  }

  for (const other of otherConfigs)
    problems.push({ kind: 'foreign-evidence', ...config, cause: `the run used ${other}` });
  if (evidence.length === 0) problems.push({ kind: 'no-evidence', ...config, ...(lane && withoutRun(lane)) });

  const isGenerated = globMatcher(policy.generated ?? []);
  const stale = new Map<string, string>();
  const runs = finished.filter((run) => {
    const changes = outdatingChanges(run, inventory, isGenerated);
    for (const [file, change] of changes) stale.set(file, change);
    if (run.snapshotOption)
      problems.push({ kind: 'snapshots-not-compared', ...config, cause: `the run used ${run.snapshotOption}` });
    return changes.size === 0 && !run.snapshotOption;
  });
  for (const [file, change] of stale)
    problems.push({ kind: 'stale-source', ...wholeFile(file), cause: `the file ${change}` });

  const conflict = disagreement(runs, inventory.rules);
  if (conflict)
    return { runs: [], problems: [...problems, { kind: 'conflicting-evidence', ...config, cause: conflict }] };
  return { runs: runs.sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt)), problems };
}
