// Sorts what was written in a tree by what it means to the caller.
import fs from 'node:fs';
import path from 'node:path';
import { LeafproofError } from '../model/errors.js';
import { holds, relativePath } from '../model/paths.js';
import type { MirroredTree } from './tree/mirrored-tree.js';
import { isPackageCache } from './tree/node-modules.js';
import { owningRepository } from './tree/root.js';
import { difference, type TreeDifference, type TreeSnapshot, takeSnapshot } from './tree/snapshot.js';
import { isPlausibleSource, withoutIgnored } from './tree/source.js';
import { isNodeModules, outputCheck } from './tree/walk.js';

/** Files by path from the project root, with `/`. Null removes one. */
export type Overlay = Map<string, Uint8Array | string | null>;

/** Paths are from the project root, and may begin with `../`. */
export interface WorkspaceChanges {
  /** Each plain file that was written, removed or given another mode, unless it is ignored or Playwright's output. */
  edits: Map<string, Buffer | null>;
  /** Those of `edits` that are executable. */
  executable: string[];
  /** Those of `edits` that are new, and look like logs, images or data rather than code or config. */
  incidental: string[];
  /** The ignored files and Playwright's output. */
  others: string[];
  /** New and changed links. */
  links: string[];
  /** Writes in node_modules, caches apart. */
  installed: string[];
}

const MAX_EDIT_MIB = 100;

/** The names below the first node_modules in `file`, if it has one. */
function belowModules(file: string): string[] | undefined {
  const names = file.split(path.sep);
  const index = names.findIndex(isNodeModules);
  return index < 0 ? undefined : names.slice(index + 1);
}

function withoutFolders(files: string[], before: TreeSnapshot, now: TreeSnapshot): string[] {
  return files.filter((file) => [before, now].some((each) => (each.get(file)?.kind ?? 'folder') !== 'folder'));
}

/** The user's ignore rules decide, since whoever wrote in the copy could have changed those there. */
async function projectFilesAmong(
  files: string[],
  original: string,
  copy: string,
  underGit: boolean,
): Promise<string[]> {
  const isOutput = outputCheck(copy);
  const own = files.filter((file) => !belowModules(file) && !isOutput(file)).map((file) => path.join(original, file));
  return (await withoutIgnored(original, own.sort(), underGit)).map((file) => path.relative(original, file));
}

function readEdit(file: string, name: string): Buffer {
  if (fs.statSync(file).size <= MAX_EDIT_MIB * 2 ** 20) return fs.readFileSync(file);
  throw new LeafproofError('io', `${name} was written, and is larger than the limit of ${MAX_EDIT_MIB} MiB.`);
}

/** `root` is the project root in the copy. The files named in `also` count as edits even if they are ignored. */
export async function collectChanges(tree: MirroredTree, root: string, also: string[]): Promise<WorkspaceChanges> {
  const { original, copy } = tree.mirror;
  const { added, altered, now } = await tree.changesSince(tree.settled);
  const files = withoutFolders([...altered, ...added], tree.settled, now).sort();
  const own = new Set(await projectFilesAmong(files, original, copy, original === tree.repository));
  const named = new Set(also);
  const changes: WorkspaceChanges = {
    edits: new Map(),
    executable: [],
    incidental: [],
    others: [],
    links: [],
    installed: [],
  };
  for (const file of files) {
    const name = relativePath(root, path.join(copy, file));
    const kind = now.get(file)?.kind ?? 'folder';
    const inPackages = belowModules(file);
    if (inPackages) {
      if (!isPackageCache(inPackages[0] ?? '')) changes.installed.push(name);
    } else if (!own.has(file) && !named.has(name)) changes.others.push(name);
    else if (kind === 'link') changes.links.push(name);
    else {
      changes.edits.set(name, kind === 'folder' ? null : readEdit(path.join(copy, file), name));
      if (kind === 'executable') changes.executable.push(name);
      if (!tree.settled.has(file) && !isPlausibleSource(file)) changes.incidental.push(name);
    }
  }
  return changes;
}

function suspects({ added, altered }: TreeDifference, before: TreeSnapshot, now: TreeSnapshot): string[] {
  return withoutFolders([...altered, ...added.filter(isPlausibleSource)], before, now);
}

/** Lists the source files changed, added or removed since the watch began, as absolute paths. `outputs` do not count. */
export type SourceChanges = (outputs: string[]) => Promise<string[]>;

function outside(outputs: string[], root: string, files: string[]): string[] {
  return files.map((file) => path.join(root, file)).filter((file) => !outputs.some((output) => holds(output, file)));
}

export async function watchSource(tree: MirroredTree): Promise<SourceChanges> {
  const { original, copy } = tree.mirror;
  const before = await tree.snapshot();
  return async (outputs) => {
    const { now, ...changed } = await tree.changesSince(before);
    const files = suspects(changed, before, now);
    return outside(outputs, copy, await projectFilesAmong(files, original, copy, original === tree.repository));
  };
}

/** Watches the user's own folder, where any write counts. */
export async function watchInPlace(root: string): Promise<SourceChanges> {
  const [before, repository] = await Promise.all([takeSnapshot(root, false), owningRepository(root)]);
  return async (outputs) => {
    const now = await takeSnapshot(root, false);
    const files = suspects(await difference(root, before, now), before, now);
    return outside(outputs, root, await projectFilesAmong(files, root, root, repository !== undefined));
  };
}
