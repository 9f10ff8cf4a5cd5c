import type fs from 'node:fs';
import path from 'node:path';
import { LeafproofError } from '../../model/errors.js';
import { withoutIgnored } from './source.js';
import { type Visit, walk } from './walk.js';

/** Paths are from the top of the tree. */
export interface TreeListing {
  entries: Map<string, fs.Stats>;
  /** Large files that are ignored. */
  leftOut: string[];
}

const MAX_FILES = 250_000;
const MAX_GIB = 10;
export const LARGE_FILE_MIB = 256;

/** Lists what is to be copied, and refuses too much before anything is written. */
export async function listWorkTree(root: string, underGit: boolean, signal?: AbortSignal): Promise<TreeListing> {
  const entries = new Map<string, fs.Stats>();
  const large: string[] = [];
  let bytes = 0;
  const count = (file: string): void => {
    bytes += entries.get(file)?.size ?? 0;
    if (entries.size <= MAX_FILES && bytes <= MAX_GIB * 2 ** 30) return;
    throw new LeafproofError(
      'io',
      `${root} is too large to copy: the limit is ${MAX_FILES.toLocaleString('en')} files and ${MAX_GIB} GiB, ` +
        `without node_modules and .git. It was passed at ${file}. Move large data out, and leave a link to it.`,
    );
  };
  const visit: Visit = (file, stats) => {
    entries.set(file, stats);
    if (stats.size > LARGE_FILE_MIB * 2 ** 20) large.push(file);
    else count(file);
  };
  await walk(root, visit, { signal });

  const needed = new Set(
    await withoutIgnored(
      root,
      large.map((file) => path.join(root, file)),
      underGit,
    ),
  );
  const leftOut: string[] = [];
  for (const file of large) {
    if (needed.has(path.join(root, file))) count(file);
    else leftOut.push(file);
  }
  for (const file of leftOut) entries.delete(file);
  return { entries, leftOut };
}
