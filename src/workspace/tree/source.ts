import fs from 'node:fs';
import path from 'node:path';
import { isFolder } from '../../host/files.js';
import { ignoredAmong, repositoryRoot } from '../../host/git.js';
import { ignoreFileFinder } from '../../host/ignore-files.js';
import { groupBy } from '../../model/collections.js';

/** Each file is put to the nearest repository, as git does not answer for a path inside a submodule. */
async function ignoredByGit(root: string, files: string[]): Promise<string[]> {
  const byRepository = groupBy(files, (file) => [repositoryRoot(path.dirname(path.join(root, file))) ?? root]);
  const answers = [...byRepository].map(async ([top, group]) => {
    const names = group.map((file) => path.relative(top, path.join(root, file)));
    return (await ignoredAmong(top, names)).map((name) => path.relative(root, path.join(top, name)));
  });
  return (await Promise.all(answers)).flat();
}

/** Those of `files`, which are paths from `root`, that its ignore rules cover. */
export async function ignoredIn(root: string, files: string[], underGit: boolean): Promise<Set<string>> {
  if (underGit) return new Set(await ignoredByGit(root, files));
  const find = ignoreFileFinder((file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined));
  return new Set(files.filter((file) => find(path.join(root, file), isFolder(path.join(root, file)), root)));
}
