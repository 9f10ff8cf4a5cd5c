import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { memoize } from '../model/collections.js';
import { ancestors, relativePath } from '../model/paths.js';

/** Gives the `.gitignore`, in `top` or below it, that ignores a file or folder. Paths are absolute. */
type IgnoreFileFinder = (file: string, isFolder: boolean, top: string) => string | undefined;

/** Applies git's rules without git, for a project that has no repository or is not on the disk. */
export function ignoreFileFinder(readText: (file: string) => string | undefined): IgnoreFileFinder {
  const rulesIn = memoize((folder): Ignore | undefined => {
    const text = readText(path.join(folder, '.gitignore'));
    return text ? ignore({ ignorecase: false, allowRelativePaths: true }).add(text) : undefined;
  });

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
