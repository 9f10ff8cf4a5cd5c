import fs from 'node:fs';
import path from 'node:path';

/** Writes by rename, so that a kill leaves the old content or the new, and no hard link or symlink is written through. */
export function writeAtomically(file: string, content: string | Uint8Array): void {
  const part = `${file}.${process.pid}.part`;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(part, content, { mode: fs.statSync(file, { throwIfNoEntry: false })?.mode });
  fs.renameSync(part, file);
}
