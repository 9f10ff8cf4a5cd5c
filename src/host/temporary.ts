import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { LeafproofError, messageOf } from '../model/errors.js';
import { namesIn } from './files.js';
import { newOwnedName, ownerOf } from './owned-names.js';

/** Marks a folder that is left for the user to look at. */
const KEPT = '.leafproof-kept';

const UNLINKS_AT_ONCE = 32;

/** Not stopped by a read-only folder. */
function* filesBelow(folder: string): Generator<string> {
  fs.chmodSync(folder, 0o700);
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) yield* filesBelow(file);
    else yield file;
  }
}

/** Much faster than `fs.promises.rm` on many small files. Several go at once, as each may wait for the disk. */
async function removeFiles(folder: string): Promise<void> {
  const files = filesBelow(folder);
  const takeTurns = async (): Promise<void> => {
    for (const file of files) await fs.promises.unlink(file);
  };
  await Promise.allSettled(Array.from({ length: UNLINKS_AT_ONCE }, takeTurns));
}

/** Never fails: that would hide the work's own result, and the next run sweeps what is left. */
export async function removeFolder(folder: string): Promise<void> {
  await removeFiles(folder);
  await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
}

export function keepFolder(folder: string): void {
  fs.writeFileSync(path.join(folder, KEPT), '');
}

/** Whether it is the temporary folder of a process that was killed. */
function isAbandoned(folder: string): boolean {
  return ownerOf(path.basename(folder))?.isGone === true && !fs.existsSync(path.join(folder, KEPT));
}

/** Removes what this user's killed processes left in the temp folder. */
export async function sweepTemporary(): Promise<void> {
  const parent = os.tmpdir();
  for (const folder of namesIn(parent).map((name) => path.join(parent, name))) {
    const stats = isAbandoned(folder) && fs.lstatSync(folder, { throwIfNoEntry: false });
    if (stats && !stats.isSymbolicLink() && stats.uid === (process.getuid?.() ?? stats.uid)) await removeFolder(folder);
  }
}

/** The system's temp folder, by its real path. Only the native call expands a short Windows name such as RUNNER~1. */
export function temporaryRoot(): string {
  try {
    fs.accessSync(os.tmpdir(), fs.constants.W_OK);
    return fs.realpathSync.native(path.resolve(os.tmpdir()));
  } catch (cause) {
    const remedy = `Set ${process.platform === 'win32' ? 'TEMP' : 'TMPDIR'} to a folder that can be written.`;
    throw new LeafproofError('io', `Cannot write to the temp folder: ${messageOf(cause)}. ${remedy}`, { cause });
  }
}

/** Gives `work` an empty folder, and removes it afterwards unless it is to be kept. */
export async function withTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = path.join(temporaryRoot(), newOwnedName());
  fs.mkdirSync(folder, { mode: 0o700 });
  // Only once the work has begun, which is often to start a process.
  const swept = setImmediate()
    .then(sweepTemporary)
    .catch(() => {});
  try {
    return await work(folder);
  } finally {
    await Promise.all([fs.existsSync(path.join(folder, KEPT)) || removeFolder(folder), swept]);
  }
}
