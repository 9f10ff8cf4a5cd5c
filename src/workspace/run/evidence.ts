import path from 'node:path';
import type { Evidence, Execution, Run } from '../../model/evidence.js';
import { titleKey } from '../../model/leaf.js';
import { relativePath } from '../../model/paths.js';
import { rebaser } from '../../model/rebase.js';
import type { Project } from '../../project/project.js';
import type { CopyPlan } from './plan.js';
import type { CopyResult } from './run.js';

/** Playwright advises the very setting that a red run overrides. */
function withOwnAdvice(message: string): string {
  return message.replace(
    /(?<=is already used), make sure that nothing is running .*reuseExistingServer.*/,
    '. Stop that server: red starts its own from the copy, whatever reuseExistingServer says.',
  );
}

/** The copy's evidence as if the original had given it. `original` is the state of the user's own files. */
export function translate(
  { root, config }: Project,
  { inventory, activation }: CopyPlan,
  { evidence, errors, changed }: CopyResult,
  original: Pick<Run, 'sources' | 'changedDuringRun' | 'git'>,
): Evidence[] {
  if (!evidence) return [];
  if (evidence.status === 'unreadable') return [evidence];
  if (evidence.status === 'unfinished') return [{ ...evidence, configFile: config.file }];

  const fromConfig = (file: string): string => relativePath(config.dir, path.resolve(root, file));
  const fromRoot = rebaser(inventory.configDir).leaf;
  const leaves = new Map(inventory.leaves.map((leaf) => [titleKey(leaf), leaf]));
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
      sources: original.sources,
      git: original.git,
      changedDuringRun: [...new Set([...original.changedDuringRun, ...changed.map(fromConfig)])],
      errors: errors.map(({ message, at }) => ({
        message: withOwnAdvice(message),
        at: at && { ...at, file: fromConfig(at.file) },
      })),
      executions,
    },
  ];
}
