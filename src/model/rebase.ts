import path from 'node:path';
import { memoize } from './collections.js';
import type { Expects, Position, Run } from './evidence.js';
import type { LeafIdentity } from './identity.js';

/** Gives paths from the project root, for paths from the config's folder. */
export function rebaser(configDir: string): {
  file: (file: string) => string;
  hashes: <T>(byFile: Record<string, T>) => Record<string, T>;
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
  const position = (at: Position): Position => ({ ...at, file: file(at.file) });
  const located = <T extends { at?: Position }>(error: T): T =>
    error.at ? { ...error, at: position(error.at) } : error;
  const steps = ({ ran, failed, unfinished }: Expects): Expects => ({
    ran: hashes(ran),
    failed: failed?.map(located),
    unfinished: unfinished?.map(position),
  });
  return {
    ...run,
    sources: hashes(run.sources),
    unversioned: run.unversioned && hashes(run.unversioned),
    envFiles: run.envFiles && hashes(run.envFiles),
    onDisk: run.onDisk && { sources: hashes(run.onDisk.sources), envFiles: hashes(run.onDisk.envFiles) },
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
      attempts: execution.attempts.map((attempt) => ({
        ...attempt,
        expects: attempt.expects && steps(attempt.expects),
        failures: attempt.failures.map(located),
      })),
    })),
  };
}
