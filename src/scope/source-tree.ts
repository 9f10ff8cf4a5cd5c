import fs from 'node:fs';

export type EntryKind = 'file' | 'directory' | 'link';

export interface Entry {
  name: string;
  kind: EntryKind;
}

/** The one way that scope reads a project, so that a git revision can stand in for the disk. Paths are absolute. */
export interface SourceTree {
  /** UTF-8 text with any BOM kept, since Playwright counts it as a column. Undefined if there is no such file. */
  readText(file: string): string | undefined;
  /** Empty if there is no such folder. */
  list(folder: string): Entry[];
  /** Follows links. */
  kind(file: string): 'file' | 'directory' | undefined;
  /** The path itself if it does not exist. */
  realPath(file: string): string;
}

const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'EISDIR', 'ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE']);

/** An unreadable file stays an error: treating it as absent would hide its tests. */
function unlessAbsent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (ABSENT.has((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

export const diskTree: SourceTree = {
  readText: (file) => unlessAbsent(() => fs.readFileSync(file, 'utf8')),
  list: (folder) =>
    (unlessAbsent(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []).map((entry) => ({
      name: entry.name,
      kind: entry.isDirectory() ? 'directory' : entry.isFile() ? 'file' : 'link',
    })),
  kind(file) {
    const stats = unlessAbsent(() => fs.statSync(file, { throwIfNoEntry: false }));
    return stats?.isDirectory() ? 'directory' : stats?.isFile() ? 'file' : undefined;
  },
  realPath: (file) => unlessAbsent(() => fs.realpathSync.native(file)) ?? file,
};
