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

/** For a file that may be anything: undefined unless it is a readable, plain file of at most 16 MiB. */
export function textIfPlain(file: string): string | undefined {
  try {
    const stats = fs.statSync(file);
    return stats.isFile() && stats.size <= 1 << 24 ? fs.readFileSync(file, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

/** Differs once the file has been written, replaced or removed. */
export function writeStamp(file: string): string {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return `${stats?.mtimeMs} ${stats?.size} ${stats?.ino}`;
}
