import fs from 'node:fs';
import path from 'node:path';
import { isFolder, namesIn } from '../../host/files.js';
import { isPackageCache } from './node-modules.js';
import { type Visit, walk } from './walk.js';

/**
 * What was written in the node_modules `folders` after `since`, a time of the file system's clock. A folder stands for
 * a file that was removed from it. Paths are absolute.
 */
export async function installedWrites(folders: string[], since: number): Promise<string[]> {
  const written: string[] = [];
  // A new hard link changes only the one time, and an archive may have set the other to the future.
  const isNew = ({ mtimeMs, ctimeMs }: fs.Stats): boolean => mtimeMs > since && ctimeMs > since;
  const packages = folders.flatMap((folder) =>
    namesIn(folder)
      .filter((name) => !isPackageCache(name))
      .map((name) => path.join(folder, name)),
  );
  for (const root of packages.filter(isFolder)) {
    const stats = fs.lstatSync(root);
    // A linked package is found where it really is, or is the project's own source.
    if (stats.isSymbolicLink()) continue;
    const visit: Visit = (file, each) => {
      if (isNew(each) && !/(^|[\\/])\.cache([\\/]|$)/.test(file)) written.push(path.join(root, file));
    };
    visit('', stats);
    await walk(root, visit, { everything: true });
  }
  const parents = new Set(written.map((file) => path.dirname(file)));
  return written.filter((file) => !parents.has(file));
}
