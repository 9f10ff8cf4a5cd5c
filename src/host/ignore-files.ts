import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { ancestors, relativePath } from '../model/paths.js';

/** Gives the `.gitignore`, in `top` or below it, that ignores a file or folder. Paths are absolute. */
type IgnoreFileFinder = (file: string, isFolder: boolean, top: string) => string | undefined;

/** Applies git's rules without git, for a project that has no repository or is not on the disk. */
export function ignoreFileFinder(readText: (file: string) => string | undefined): IgnoreFileFinder {
  const known = new Map<string, Ignore | undefined>();
  function rulesIn(folder: string): Ignore | undefined {
    if (!known.has(folder)) {
      const text = readText(path.join(folder, '.gitignore'));
      known.set(folder, text ? ignore({ ignorecase: false, allowRelativePaths: true }).add(text) : undefined);
    }
    return known.get(folder);
  }

  return function find(file, isFolder, top): string | undefined {
    const folders = ancestors(path.dirname(file));
    const below = folders.slice(0, folders.indexOf(top) + 1);
    const ignoredParent = below.length > 1 && find(path.dirname(file), true, top);
    if (ignoredParent) return ignoredParent;
    for (const folder of below) {
      const result = rulesIn(folder)?.test(relativePath(folder, file) + (isFolder ? '/' : ''));
      if (result?.ignored) return path.join(folder, '.gitignore');
      if (result?.unignored) break;
    }
    return undefined;
  };
}
