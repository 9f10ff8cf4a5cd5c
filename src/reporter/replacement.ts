import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { textIfPlain } from '../host/files.js';
import { isAlive } from '../host/process/state.js';
import type { Run, Selection, UnfinishedRun } from '../model/evidence.js';
import type { Hashes } from '../model/identity.js';
import type { Lane } from '../model/settings.js';
import { saysGenerated } from '../model/source-files.js';
import { changesSince, hashedFiles, isChangedImport } from '../model/staleness.js';
import { diskTree } from '../scope/source-tree.js';
import { hashText } from '../scope/sources.js';

/** `known`, with today's hash of each of `files` that it lacks: a run may have reached a file that `known` did not. */
export function withHashesOf(files: string[], known: Hashes, base: string): Hashes {
  const hashes = { ...known };
  for (const file of files) {
    const text = Object.hasOwn(hashes, file) ? undefined : diskTree.readText(path.join(base, file));
    if (text !== undefined) hashes[file] = hashText(text);
  }
  return hashes;
}

export function isMarkedGenerated(base: string, file: string): boolean {
  return saysGenerated(file, textIfPlain(path.join(base, file)));
}

/** A process id means something only on the host that gave it. */
export function machineId(): string {
  return hashText(os.hostname());
}

function isDead({ pid, machine }: UnfinishedRun): boolean {
  return machine !== machineId() || pid === process.pid || !isAlive(pid);
}

/** Whether the run leaves out nothing of its lane, or with no lane nothing at all. */
export function isUnfiltered({ filters, shard }: Selection, { projects = [] }: Lane = {}): boolean {
  const own = [...new Set(projects)].map((name) => `--project=${name}`).sort();
  return !shard && (filters.length === 0 || isDeepStrictEqual(filters, own));
}

type RunExtent = Pick<Run, 'selection' | 'job'>;

/** Whether `run` takes the place of `old`. Runs that it does not replace add up with it. */
export function supersedes({ selection, job }: RunExtent, old: RunExtent, lane?: Lane): boolean {
  if (job?.lane !== old.job?.lane || !isDeepStrictEqual(job?.env ?? [], old.job?.env ?? [])) return false;
  if (isUnfiltered(selection, lane)) return true;
  // What --last-failed selects differs each time, and it must never erase the failure that it repeats.
  return isDeepStrictEqual(selection, old.selection) && !selection.filters.includes('--last-failed');
}

/** Whether `old` can no longer count beside `run`, which has just ended. */
export async function sawOtherSources(
  run: Run,
  old: Run,
  configDir: string,
  isGenerated: (file: string) => Promise<boolean>,
): Promise<boolean> {
  if (run.git && old.git && run.git.commit !== old.git.commit) return true;
  const sources = withHashesOf(hashedFiles(old), { ...run.unversioned, ...run.sources }, configDir);
  const now = { sources, tracked: run.git?.tracked, envFiles: run.envFiles };
  for (const file of changesSince(old, now).keys()) {
    if (!Object.hasOwn(old.sources, file) && isMarkedGenerated(configDir, file)) continue;
    if (isChangedImport(file, old, now) || !(await isGenerated(file))) return true;
  }
  return false;
}

/**
 * Whether the marker `old` can go now that `run` has ended. One whose run saw a failure stays for as long as that
 * failure could hide behind one of `others`, the finished runs that stay.
 */
export function isSettled(old: UnfinishedRun, run: Run, others: Run[], lane?: Lane): boolean {
  if (!isDead(old)) return false;
  const { failedIn: selection, job, startedAt } = old;
  if (!selection || supersedes(run, { selection, job }, lane)) return true;
  return !others.some((other) => other.startedAt < startedAt && other.job?.lane === job?.lane);
}
