import { LeafproofError, messageOf } from '../model/errors.js';
import { memoize } from './memo.js';
import type { SourceTree } from './source-tree.js';

function once<T>(read: (file: string) => T): (file: string) => T {
  return memoize((file) => {
    try {
      return read(file);
    } catch (cause) {
      if (cause instanceof LeafproofError) throw cause;
      throw new LeafproofError('io', `Cannot read ${file}: ${messageOf(cause)}`, { cause });
    }
  });
}

/** Reads each path once, so that a hash is always that of the text that was interpreted. */
export function snapshotOf(tree: SourceTree): SourceTree {
  return {
    readText: once((file) => tree.readText(file)),
    list: once((folder) => tree.list(folder)),
    kind: once((file) => tree.kind(file)),
    realPath: once((file) => tree.realPath(file)),
  };
}
