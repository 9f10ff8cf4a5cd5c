import fs from 'node:fs';
import path from 'node:path';
import { newOwnedName, sweepFiles } from './owned-names.js';

/** Writes by rename, so that a kill leaves the old content or the new, and no hard link or symlink is written through. */
export function writeAtomically(file: string, content: string | Uint8Array): void {
  const folder = path.dirname(file);
  const part = path.join(folder, `${newOwnedName()}.part`);
  fs.mkdirSync(folder, { recursive: true });
  sweepFiles(folder, '.part');
  try {
    fs.writeFileSync(part, content, { mode: fs.statSync(file, { throwIfNoEntry: false })?.mode });
    fs.renameSync(part, file);
  } catch (error) {
    fs.rmSync(part, { force: true });
    throw error;
  }
}
