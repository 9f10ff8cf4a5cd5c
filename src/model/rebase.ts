import path from 'node:path';
import { memoize } from './collections.js';
import type { Position, Run } from './evidence.js';
import type { Hashes, LeafIdentity } from './identity.js';

/** Gives paths from the project root, for paths from the config's folder. */
export function rebaser(configDir: string): {
  file: (file: string) => string;
  hashes: (hashes: Hashes) => Hashes;
  leaf: <T extends LeafIdentity>(leaf: T) => T;
} {
  const file = memoize((name) => path.posix.join(configDir, name));
  return {
    file,
    hashes: (hashes) => Object.fromEntries(Object.entries(hashes).map(([name, hash]) => [file(name), hash])),
    leaf: (leaf) => ({ ...leaf, file: file(leaf.file), ...(leaf.declaredIn && { declaredIn: file(leaf.declaredIn) }) }),
  };
}

/** The run with every path but those of its rules given from the project root, as the inventory's are. */
export function rebaseRun(run: Run, configDir: string): Run {
  if (configDir === '.') return run;
  const { file, hashes, leaf } = rebaser(configDir);
  const located = <T extends { at?: Position }>(error: T): T =>
    error.at ? { ...error, at: { ...error.at, file: file(error.at.file) } } : error;
  return {
    ...run,
    sources: hashes(run.sources),
    outputs: run.outputs.map(file),
    changedDuringRun: run.changedDuringRun.map(file),
    git: run.git && {
      ...run.git,
      tracked: hashes(run.git.tracked),
      untracked: hashes(run.git.untracked),
      ignoredSources: run.git.ignoredSources.map(file),
    },
    errors: run.errors.map(located),
    executions: run.executions.map((execution) => ({
      ...leaf(execution),
      attempts: execution.attempts.map((attempt) => ({ ...attempt, failures: attempt.failures.map(located) })),
    })),
  };
}
