import path from 'node:path';
import type { Revision } from '../host/revision.js';
import { isWithin, relativePath, toPosix } from '../model/paths.js';
import { diskTree, type Entry, type SourceTree } from './source-tree.js';

const MAX_LINKS = 40;

/**
 * A commit's files, at the paths that they have in the work tree. What git does not hold comes from the disk:
 * packages, submodules, and the `ignored` files and folders (from the top), such as build output.
 */
export function revisionTree({ top, entries, differing, read }: Revision, ignored: string[] = []): SourceTree {
  const folders = new Map<string, Map<string, Entry['kind']>>([['.', new Map()]]);
  const add = (file: string, kind: Entry['kind']): void => {
    const parent = path.posix.dirname(file);
    if (!folders.has(parent)) add(parent, 'directory');
    folders.set(parent, (folders.get(parent) ?? new Map()).set(path.posix.basename(file), kind));
  };
  const onDisk = new Set(ignored.filter((file) => !entries.has(file)));
  for (const [file, { kind }] of entries) {
    add(file, kind === 'submodule' ? 'directory' : kind);
    if (kind === 'submodule') onDisk.add(file);
  }
  for (const file of onDisk) {
    if (folders.has(file)) onDisk.delete(file);
    else add(file, diskTree.kind(path.join(top, file)) ?? 'link');
  }

  // path.relative is slow, and nearly every path is that of one of the commit's files.
  const nameOf = (file: string): string => {
    const name = toPosix(file.slice(top.length + 1));
    return file.startsWith(top + path.sep) && entries.has(name) ? name : relativePath(top, file);
  };

  const isFromDisk = (name: string): boolean => {
    if (!isWithin(name, '.')) return true;
    if (entries.get(name)?.kind === 'file') return false;
    for (let part = name; part !== '.'; part = path.posix.dirname(part))
      if (onDisk.has(part) || path.posix.basename(part) === 'node_modules') return true;
    return false;
  };

  const realPath = (file: string, links = 0): string => {
    const name = nameOf(file);
    if (name === '.' || entries.get(name)?.kind === 'file' || folders.has(name) || links > MAX_LINKS) return file;
    if (!isWithin(name, '.')) return diskTree.realPath(file);
    // Step by step, so that a workspace link leads to the commit's files and not to today's.
    const resolved = path.join(realPath(path.dirname(file), links), path.basename(file));
    const resolvedName = relativePath(top, resolved);
    const entry = entries.get(resolvedName);
    if (entry?.kind === 'link') return realPath(path.resolve(path.dirname(resolved), read(entry)), links + 1);
    return isFromDisk(resolvedName) ? diskTree.realPath(resolved) : resolved;
  };

  const at =
    <T>(fromDisk: (file: string) => T, fromCommit: (name: string, file: string) => T) =>
    (given: string): T => {
      const file = realPath(given);
      const name = nameOf(file);
      return isFromDisk(name) ? fromDisk(file) : fromCommit(name, file);
    };
  return {
    realPath: (file) => realPath(file),
    readText: at(diskTree.readText, (name, file) => {
      const entry = entries.get(name);
      if (entry?.kind !== 'file') return undefined;
      return (differing.has(name) ? undefined : diskTree.readText(file)) ?? read(entry);
    }),
    list: at(diskTree.list, (name) => [...(folders.get(name) ?? [])].map(([entry, kind]) => ({ name: entry, kind }))),
    kind: at(diskTree.kind, (name) =>
      folders.has(name) ? 'directory' : entries.get(name)?.kind === 'file' ? 'file' : undefined,
    ),
  };
}
