import path from 'node:path';
import { groupBy } from '../model/collections.js';
import { ancestors } from '../model/paths.js';
import type { Entry, SourceTree } from './source-tree.js';

/** `tree` as it would be with these texts, by absolute path. Null is a file that does not exist. */
export function overlayTree(tree: SourceTree, texts: Map<string, string | null>): SourceTree {
  const written = [...texts].filter(([, text]) => text !== null).map(([file]) => file);
  const below = groupBy(written, (file) => ancestors(path.dirname(file)));
  return {
    realPath: tree.realPath,
    readText: (file) => (texts.has(file) ? (texts.get(file) ?? undefined) : tree.readText(file)),
    kind(file) {
      if (texts.has(file)) return texts.get(file) === null ? undefined : 'file';
      return tree.kind(file) ?? (below.has(file) ? 'directory' : undefined);
    },
    list(folder) {
      const entries = new Map<string, Entry['kind']>();
      for (const file of below.get(folder) ?? []) {
        const [name = '', deeper] = path.relative(folder, file).split(path.sep);
        entries.set(name, deeper ? 'directory' : 'file');
      }
      for (const { name, kind } of tree.list(folder)) if (!texts.has(path.join(folder, name))) entries.set(name, kind);
      return [...entries].map(([name, kind]) => ({ name, kind }));
    },
  };
}
