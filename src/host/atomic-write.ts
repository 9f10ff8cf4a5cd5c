import fs from 'node:fs';
import path from 'node:path';
import { newOwnedName, ownerOf, sweepFiles } from './owned-names.js';

const SUFFIX = '.part';
const RENAME_TRIES = 40;
const RENAME_PAUSE_MS = 50;

/** Whether it is the name of a file that is being written, or was when its process was killed. */
export function isPartFile(name: string): boolean {
  return name.endsWith(SUFFIX) && ownerOf(name) !== undefined;
}

/** Windows refuses to replace a file while a reader or a virus scanner has it open. */
function renameWhenFree(from: string, to: string, tries = RENAME_TRIES): void {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    const isBusy = ['EPERM', 'EACCES', 'EBUSY'].includes((error as NodeJS.ErrnoException).code ?? '');
    if (process.platform !== 'win32' || !isBusy || tries === 1) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RENAME_PAUSE_MS);
    renameWhenFree(from, to, tries - 1);
  }
}

/**
 * Writes by rename, so that a kill leaves the old content or the new, and no hard link or symlink is written through.
 * The part is made in `partFolder`, which must be the file's folder or one above it. The next write there sweeps it.
 */
export function writeAtomically(file: string, content: string | Uint8Array, partFolder = path.dirname(file)): void {
  const part = path.join(partFolder, newOwnedName() + SUFFIX);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  sweepFiles(partFolder, SUFFIX);
  try {
    fs.writeFileSync(part, content, { mode: fs.statSync(file, { throwIfNoEntry: false })?.mode });
    renameWhenFree(part, file);
  } catch (error) {
    fs.rmSync(part, { force: true });
    throw error;
  }
}
