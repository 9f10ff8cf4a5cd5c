import path from 'node:path';
import type { Hashes } from '../model/identity.js';
import { diskTree } from '../scope/source-tree.js';
import { hashText } from '../scope/sources.js';

/** `known`, with today's hash of each of `files` that it lacks: a run may have reached a file that `known` did not. */
export function withHashesOf(files: string[], known: Hashes, base: string): Hashes {
  const hashes = { ...known };
  for (const file of files) {
    const text = Object.hasOwn(hashes, file) ? undefined : diskTree.readText(path.join(base, file));
    if (text !== undefined) hashes[file] = hashText(text);
  }
  return hashes;
}
