import type { Run } from './evidence.js';
import type { Hashes } from './identity.js';
import { isOwnFile } from './own-files.js';
import { enclosingPaths, isWithin } from './paths.js';
import { isInert } from './source-files.js';

export interface SourceState {
  sources: Hashes;
  tracked?: Hashes;
  envFiles?: Hashes;
}

/** Words that follow "the file". */
export type StaleReason =
  'changed during the run' | 'changed after the run' | 'was added after the run' | 'was removed after the run';

/** The files whose hashes `changesSince` needs in `now.sources`. */
export function hashedFiles({ sources, unversioned }: Run): string[] {
  return Object.keys({ ...sources, ...unversioned });
}

/** The `generated` globs cover an import only while its text is the same, as when a build writes it again. */
export function isChangedImport(file: string, { sources }: Run, now: SourceState): boolean {
  return Object.hasOwn(sources, file) && Object.hasOwn(now.sources, file) && sources[file] !== now.sources[file];
}

/** The files in which `now` is not what `run` saw. Both must give paths from the same folder. */
export function changesSince(run: Run, given: SourceState): Map<string, StaleReason> {
  const now = run.onDisk ? { ...run.onDisk, ...given, sources: { ...run.onDisk.sources, ...given.sources } } : given;
  const changes = new Map<string, StaleReason>();
  const optional = new Set(run.git?.ignoredSources);
  // A submodule need not be checked out: its commit is compared below.
  const isInSubmodule = (file: string): boolean =>
    enclosingPaths(file).some((folder) => folder !== file && Object.hasOwn(now.tracked ?? {}, folder));
  for (const [file, hash] of Object.entries({ ...run.unversioned, ...run.sources })) {
    if (Object.hasOwn(now.sources, file)) {
      if (now.sources[file] !== hash) changes.set(file, 'changed after the run');
    } else if (!optional.has(file) && !isInSubmodule(file)) changes.set(file, 'was removed after the run');
  }

  // Another checkout has its own `.env` files, or none.
  const { envFiles = {} } = run;
  for (const [file, stamp] of Object.entries(now.envFiles ?? {})) {
    const seen = Object.hasOwn(envFiles, file) ? envFiles[file] : undefined;
    if (seen !== stamp && seen?.split('@')[0] === stamp.split('@')[0]) changes.set(file, 'changed after the run');
  }

  if (run.git && now.tracked) {
    const { tracked, untracked } = run.git;
    const compared = new Set(hashedFiles(run).filter((file) => Object.hasOwn(now.sources, file)));
    for (const [file, hash] of Object.entries(now.tracked)) {
      if (compared.has(file) || Object.hasOwn(envFiles, file)) continue;
      const seen = [tracked, untracked].find((hashes) => Object.hasOwn(hashes, file))?.[file];
      if (seen !== hash) changes.set(file, seen ? 'changed after the run' : 'was added after the run');
    }
    for (const file of Object.keys(tracked))
      if (!Object.hasOwn(now.tracked, file)) changes.set(file, 'was removed after the run');
  }

  for (const file of run.changedDuringRun) changes.set(file, 'changed during the run');
  // Only the source shows the data files that tests come from.
  const isLoaded = (file: string): boolean =>
    Object.hasOwn(run.sources, file) ||
    (Object.hasOwn(now.sources, file) && !Object.hasOwn(run.unversioned ?? {}, file));
  const isExempt = (file: string): boolean =>
    isOwnFile(file) || isInert(file) || run.outputs.some((output) => isWithin(file, output));
  for (const file of changes.keys()) if (isExempt(file) && !isLoaded(file)) changes.delete(file);
  return changes;
}
