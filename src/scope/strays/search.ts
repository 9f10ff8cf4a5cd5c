import path from 'node:path';
import { holds } from '../../model/paths.js';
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
  isInPaths(file: string): boolean;
  read(file: string): Promise<SpecReading>;
  otherConfigs(configFile: string): Promise<Rules | undefined>;
}

/** Playwright does not enter every folder that this search does, so one that cannot be read is no error. */
function listIfPermitted(tree: SourceTree, folder: string): Entry[] {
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
    for (const entry of listIfPermitted(tree, folder)) {
      if (entry.name === 'node_modules' || entry.name === '.git') continue;
      const file = path.join(folder, entry.name);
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
