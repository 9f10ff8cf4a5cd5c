import fs from 'node:fs';

/** Follows links. */
export function isFolder(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isDirectory();
}

/** A folder may be writable but not listable. */
export function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    return [];
  }
}

/** Differs once the file has been written, replaced or removed. */
export function writeStamp(file: string): string {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return `${stats?.mtimeMs} ${stats?.size} ${stats?.ino}`;
}
