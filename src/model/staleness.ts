import type { Run } from './evidence.js';
import type { Hashes } from './identity.js';
import { isOwnFile } from './own-files.js';
import { isWithin } from './paths.js';

export interface SourceState {
  sources: Hashes;
  tracked?: Hashes;
}

/** Words that follow "the file". */
export type StaleReason =
  'changed during the run' | 'changed after the run' | 'was added after the run' | 'was removed after the run';

/** The files in which `now` is not what `run` saw. Both must give paths from the same folder. */
export function changesSince(run: Run, now: SourceState): Map<string, StaleReason> {
  const changes = new Map<string, StaleReason>();
  const optional = new Set(run.git?.ignoredSources);
  for (const [file, hash] of Object.entries(run.sources)) {
    if (Object.hasOwn(now.sources, file)) {
      if (now.sources[file] !== hash) changes.set(file, 'changed after the run');
    } else if (!optional.has(file)) changes.set(file, 'was removed after the run');
  }

  if (run.git && now.tracked) {
    const { tracked, untracked } = run.git;
    for (const [file, hash] of Object.entries(now.tracked)) {
      if (Object.hasOwn(run.sources, file) && Object.hasOwn(now.sources, file)) continue;
      const seen = [tracked, untracked].find((hashes) => Object.hasOwn(hashes, file))?.[file];
      if (seen !== hash) changes.set(file, seen ? 'changed after the run' : 'was added after the run');
    }
    for (const file of Object.keys(tracked))
      if (!Object.hasOwn(now.tracked, file)) changes.set(file, 'was removed after the run');
  }

  for (const file of run.changedDuringRun) changes.set(file, 'changed during the run');
  const isOutput = (file: string): boolean => isOwnFile(file) || run.outputs.some((output) => isWithin(file, output));
  for (const file of changes.keys()) if (isOutput(file) && !Object.hasOwn(run.sources, file)) changes.delete(file);
  return changes;
}
