import path from 'node:path';
import type { Evidence, Execution, GitState } from '../../model/evidence.js';
import type { Hashes } from '../../model/identity.js';
import { titleKey } from '../../model/leaf.js';
import { relativePath } from '../../model/paths.js';
import { rebaser } from '../../model/rebase.js';
import type { Workspace } from '../workspace.js';
import type { RawResult } from './execute.js';
import type { RunPlan } from './plan.js';

/** Playwright advises the very setting that a run in a workspace overrides. */
function withOwnAdvice(message: string): string {
  return message.replace(
    /(?<=is already used), make sure that nothing is running .*reuseExistingServer.*/,
    '. Stop that server: leafproof starts its own from the copy, whatever reuseExistingServer says.',
  );
}

/** The evidence of a run with the paths, positions and hashes of the plan's inventory. */
export function evidenceOf(
  { project, top, version }: Workspace,
  { inventory, activation, support }: RunPlan,
  { evidence, errors, changed }: RawResult,
): Evidence[] {
  const { root, config } = project;
  if (!evidence) return [];
  if (evidence.status === 'unreadable') return [evidence];
  if (evidence.status === 'unfinished') return [{ ...evidence, configFile: config.file }];

  const fromConfig = (file: string): string => relativePath(config.dir, path.resolve(root, file));
  const hashesFromConfig = (hashes: Hashes): Hashes =>
    root === config.dir
      ? hashes
      : Object.fromEntries(Object.entries(hashes).map(([file, hash]) => [fromConfig(file), hash]));
  const git: GitState | undefined = inventory.tracked && {
    commit: version.commit ?? null,
    folder: relativePath(top, config.dir),
    tracked: hashesFromConfig(inventory.tracked),
    untracked: {},
    ignoredSources: [],
  };
  const fromRoot = rebaser(inventory.configDir).leaf;
  const ran = [...activation.activated.map(({ leaf }) => leaf), ...support];
  const leaves = new Map(ran.map((leaf) => [titleKey(leaf), leaf]));
  let markedPassed = false;
  const executions = evidence.executions.map((execution): Execution => {
    const leaf = leaves.get(titleKey(fromRoot(execution)));
    if (!leaf) return execution;
    const wasMarked = activation.marked.has(leaf.file) && execution.expectedStatus === 'failed';
    markedPassed ||= wasMarked && execution.attempts.some(({ status }) => status === 'passed');
    // Without its modifier, a call is reported at another column, or line.
    const { line, column } = leaf;
    return { ...execution, line, column, ...(wasMarked && { expectedStatus: 'passed' }) };
  });
  return [
    {
      ...evidence,
      // Only the mark made that pass a failure of the run.
      status: markedPassed && evidence.status === 'failed' ? 'passed' : evidence.status,
      configFile: config.file,
      rules: inventory.rules,
      selection: { filters: evidence.selection.filters.filter((filter) => filter.startsWith('--project=')) },
      sources: hashesFromConfig(inventory.sources),
      git,
      // These describe the copy. `changed` has what the run did to it.
      unversioned: undefined,
      envFiles: undefined,
      changedDuringRun: [...new Set(changed.map(fromConfig))],
      errors: errors.map(({ message, at }) => ({
        message: withOwnAdvice(message),
        at: at && { ...at, file: fromConfig(at.file) },
      })),
      executions,
    },
  ];
}
