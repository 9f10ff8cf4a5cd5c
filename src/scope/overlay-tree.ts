import path from 'node:path';
import type { Entry, SourceTree } from './source-tree.js';

/** `tree` as it would be with these texts, by absolute path. Null is a file that does not exist. */
export function overlayTree(tree: SourceTree, texts: Map<string, string | null>): SourceTree {
  const written = [...texts].filter(([, text]) => text !== null).map(([file]) => file);
  const below = (folder: string): string[][] =>
    written
      .filter((file) => file.startsWith(folder + path.sep))
      .map((file) => file.slice(folder.length + 1).split(path.sep));
  return {
    realPath: tree.realPath,
    readText: (file) => (texts.has(file) ? (texts.get(file) ?? undefined) : tree.readText(file)),
    kind(file) {
      if (texts.has(file)) return texts.get(file) === null ? undefined : 'file';
      return tree.kind(file) ?? (below(file).length > 0 ? 'directory' : undefined);
    },
    list(folder) {
      const entries = new Map<string, Entry['kind']>();
      for (const [name = '', deeper] of below(folder)) entries.set(name, deeper ? 'directory' : 'file');
      for (const { name, kind } of tree.list(folder)) if (!texts.has(path.join(folder, name))) entries.set(name, kind);
      return [...entries].map(([name, kind]) => ({ name, kind }));
    },
  };
}
