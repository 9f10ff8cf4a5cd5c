import fs from 'node:fs';
import path from 'node:path';
import { newOwnedName, ownerOf, sweepFiles } from './owned-names.js';

const SUFFIX = '.part';

/** Whether it is the name of a file that is being written, or was when its process was killed. */
export function isPartFile(name: string): boolean {
  return name.endsWith(SUFFIX) && ownerOf(name) !== undefined;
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
    fs.renameSync(part, file);
  } catch (error) {
    fs.rmSync(part, { force: true });
    throw error;
  }
}
