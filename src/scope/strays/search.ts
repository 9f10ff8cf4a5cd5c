import path from 'node:path';
import { ignoreFileFinder } from '../../host/ignore-files.js';
import { ancestors, holds } from '../../model/paths.js';
import type { Rules } from '../../model/rules.js';
import type { SpecReading } from '../interpreter/reading.js';
import type { Resolver } from '../modules/resolver-types.js';
import type { Entry, SourceTree } from '../source-tree.js';

/** What the search for spec files that no project collects works from. Paths are absolute. */
export interface StraySearch {
  tree: SourceTree;
  resolver: Resolver;
  projectRoot: string;
  configDir: string;
  rules: Rules;
  /** The collected spec files. */
  specs: string[];
  sources: Map<string, string>;
  /** The local imports of each source. */
  imports: Map<string, string[]>;
  isInPaths(file: string): boolean;
  read(file: string): Promise<SpecReading>;
  otherConfigs(configFile: string): Promise<Rules | undefined>;
}

/** Gives the `.gitignore` that ignores a file or folder, by git's rules. */
export type GitIgnore = (file: string, isFolder?: boolean) => string | undefined;

export function createGitIgnore(tree: SourceTree, projectRoot: string): GitIgnore {
  const find = ignoreFileFinder((file) => tree.readText(file));
  // A repository that ignores the whole project says nothing about any one of its files.
  const repository = ancestors(projectRoot).find((folder) => tree.kind(path.join(folder, '.git')));
  const top = repository && !find(projectRoot, true, repository) ? repository : projectRoot;
  return (file, isFolder = false) => find(file, isFolder, top);
}

/** Playwright does not enter every folder that this search does, so one that cannot be read is no error. */
export function listIfPermitted(tree: SourceTree, folder: string): Entry[] {
  try {
    return tree.list(folder);
  } catch {
    return [];
  }
}

/** Files with a matching name at any depth. It follows links to files, and to the folders that `follows` accepts. */
export function findFiles(
  tree: SourceTree,
  start: string,
  name: RegExp,
  follows: (link: string) => boolean,
  skipsFolder: (folder: string) => boolean = () => false,
): string[] {
  const files: string[] = [];
  const linkedFolders = new Set<string>();
  const folders = [start];
  for (const folder of folders) {
    const prefix = path.join(folder, path.sep);
    for (const entry of listIfPermitted(tree, folder)) {
      if (entry.name === 'node_modules' || entry.name === '.git') continue;
      const file = prefix + entry.name;
      const kind = entry.kind === 'link' ? tree.kind(file) : entry.kind;
      if (kind === 'file' && name.test(entry.name)) files.push(file);
      if (kind !== 'directory' || skipsFolder(file)) continue;
      if (entry.kind === 'link') {
        const target = tree.realPath(file);
        const leadsBack = holds(target, tree.realPath(start));
        if (leadsBack || linkedFolders.has(target) || !follows(file)) continue;
        linkedFolders.add(target);
      }
      folders.push(file);
    }
  }
  return files;
}
