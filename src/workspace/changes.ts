// Sorts what was written in a tree by what it means to the caller.
import fs from 'node:fs';
import path from 'node:path';
import { LeafproofError } from '../model/errors.js';
import { holds, relativePath } from '../model/paths.js';
import { isPlausibleSource } from '../model/source-files.js';
import type { Mirror } from './tree/mirror.js';
import type { MirroredTree } from './tree/mirrored-tree.js';
import { isPackageCache } from './tree/node-modules.js';
import { owningRepository } from './tree/root.js';
import { changesIn, type TreeChanges, takeSnapshot } from './tree/snapshot.js';
import { ignoredIn } from './tree/source.js';
import { isNodeModules, outputCheck } from './tree/walk.js';

/** Files by path from the project root, with `/`. Null removes one. */
export type Overlay = Map<string, Uint8Array | string | null>;

/** Paths are from the project root, and may begin with `../`. */
export interface WorkspaceChanges {
  /** Each plain file that was written, removed or given another mode, unless it is ignored or Playwright's output. */
  edits: Map<string, Buffer | null>;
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

/** The user's ignore rules decide, since whoever wrote in the copy could have changed those there. */
async function projectFilesAmong(files: string[], { original, copy }: Mirror, underGit: boolean): Promise<string[]> {
  const isOutput = outputCheck(copy);
  const own = files.filter((file) => !belowModules(file) && !isOutput(file));
  const ignored = await ignoredIn(original, own, underGit);
  return own.filter((file) => !ignored.has(file));
}

function readEdit(file: string, name: string): Buffer {
  if (fs.statSync(file).size <= MAX_EDIT_MIB * 2 ** 20) return fs.readFileSync(file);
  throw new LeafproofError('io', `${name} was written, and is larger than the limit of ${MAX_EDIT_MIB} MiB.`);
}

/** `root` is the project root in the copy. */
export async function collectChanges(tree: MirroredTree, root: string): Promise<WorkspaceChanges> {
  const { copy } = tree.mirror;
  const { files, now } = await tree.changesSince(tree.settled);
  const own = new Set(await projectFilesAmong(files, tree.mirror, tree.isUnderGit));
  const changes: WorkspaceChanges = { edits: new Map(), incidental: [], others: [], links: [], installed: [] };
  for (const file of files) {
    const name = relativePath(root, path.join(copy, file));
    const kind = now.get(file)?.kind ?? 'folder';
    const inPackages = belowModules(file);
    if (inPackages) {
      if (!isPackageCache(inPackages[0] ?? '')) changes.installed.push(name);
    } else if (!own.has(file)) changes.others.push(name);
    else if (kind === 'link') changes.links.push(name);
    else {
      changes.edits.set(name, kind === 'folder' ? null : readEdit(path.join(copy, file), name));
      if (!tree.settled.has(file) && !isPlausibleSource(file)) changes.incidental.push(name);
    }
  }
  return changes;
}

/** Lists the source files changed, added or removed since the watch began, as absolute paths. `outputs` do not count. */
type SourceChanges = (outputs: string[]) => Promise<string[]>;

async function sourceAmong(
  { files, before }: TreeChanges,
  mirror: Mirror,
  underGit: boolean,
  outputs: string[],
): Promise<string[]> {
  const suspects = files.filter((file) => before.has(file) || isPlausibleSource(file));
  return (await projectFilesAmong(suspects, mirror, underGit))
    .map((file) => path.join(mirror.copy, file))
    .filter((file) => !outputs.some((output) => holds(output, file)));
}

export async function watchSource(tree: MirroredTree): Promise<SourceChanges> {
  const before = await tree.snapshot();
  return async (outputs) => sourceAmong(await tree.changesSince(before), tree.mirror, tree.isUnderGit, outputs);
}

/** Watches the user's own folder, where any write counts. */
export async function watchInPlace(root: string): Promise<SourceChanges> {
  const [before, repository] = await Promise.all([takeSnapshot(root, false), owningRepository(root)]);
  return async (outputs) => {
    const changes = await changesIn(root, before, await takeSnapshot(root, false));
    return sourceAmong(changes, { original: root, copy: root }, repository !== undefined, outputs);
  };
}
