import { isDeepStrictEqual } from 'node:util';
import { memoize } from '../model/collections.js';
import { LeafproofError, messageOf } from '../model/errors.js';
import type { SourceTree } from './source-tree.js';

export interface Snapshot extends SourceTree {
  /** Whether the tree still gives every answer that it gave. */
  isCurrent(): boolean;
}

/** Reads each path once, so that a hash is always that of the text that was interpreted. */
export function snapshotOf(tree: SourceTree): Snapshot {
  const checks: (() => boolean)[] = [];
  function once<T>(read: (file: string) => T): (file: string) => T {
    const known = new Map<string, T>();
    const ask = (file: string): T => {
      try {
        return read(file);
      } catch (cause) {
        if (cause instanceof LeafproofError) throw cause;
        throw new LeafproofError('io', `Cannot read ${file}: ${messageOf(cause)}`, { cause });
      }
    };
    checks.push(() => [...known].every(([file, answer]) => isDeepStrictEqual(ask(file), answer)));
    return memoize(ask, known);
  }
  return {
    readText: once((file) => tree.readText(file)),
    list: once((folder) => tree.list(folder)),
    kind: once((file) => tree.kind(file)),
    realPath: once((file) => tree.realPath(file)),
    isCurrent: () => checks.every((holds) => holds()),
  };
}
