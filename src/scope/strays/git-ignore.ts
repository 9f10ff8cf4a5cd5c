import path from 'node:path';
import { ignoreFileFinder } from '../../host/ignore-files.js';
import { ancestors } from '../../model/paths.js';
import type { SourceTree } from '../source-tree.js';

/** Gives the `.gitignore` that ignores a file or folder, by git's rules. */
export type GitIgnore = (file: string, isFolder?: boolean) => string | undefined;

export function createGitIgnore(tree: SourceTree, projectRoot: string): GitIgnore {
  const find = ignoreFileFinder((file) => tree.readText(file));
  // A repository that ignores the whole project says nothing about any one of its files.
  const repository = ancestors(projectRoot).find((folder) => tree.kind(path.join(folder, '.git')));
  const top = repository && !find(projectRoot, true, repository) ? repository : projectRoot;
  return (file, isFolder = false) => find(file, isFolder, top);
}
