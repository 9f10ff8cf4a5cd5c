import path from 'node:path';
import ignore from 'ignore';
import { relativePath } from '../../model/paths.js';
import { memoize } from '../memo.js';
import { ancestors } from '../modules/folders.js';
import type { SourceTree } from '../source-tree.js';

/** Gives the `.gitignore` that ignores a file or folder, by git's rules. */
export type GitIgnore = (file: string, isFolder?: boolean) => string | undefined;

export function createGitIgnore(tree: SourceTree, projectRoot: string): GitIgnore {
  const rulesIn = memoize((folder) => {
    const text = tree.readText(path.join(folder, '.gitignore'));
    return text === undefined ? undefined : ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
  });

  function decide(file: string, isFolder: boolean, top: string): string | undefined {
    const folders = ancestors(path.dirname(file));
    const below = folders.slice(0, folders.indexOf(top) + 1);
    const ignoredParent = below.length > 1 && decide(path.dirname(file), true, top);
    if (ignoredParent) return ignoredParent;
    for (const folder of below) {
      const result = rulesIn(folder)?.test(relativePath(folder, file) + (isFolder ? '/' : ''));
      if (result?.ignored) return path.join(folder, '.gitignore');
      if (result?.unignored) break;
    }
    return undefined;
  }

  // A repository that ignores the whole project says nothing about any one of its files.
  const repository = ancestors(projectRoot).find((folder) => tree.kind(path.join(folder, '.git')));
  const top = repository && !decide(projectRoot, true, repository) ? repository : projectRoot;
  return (file, isFolder = false) => decide(file, isFolder, top);
}
