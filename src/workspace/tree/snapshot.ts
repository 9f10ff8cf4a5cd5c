// The one detector of changes in a tree.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { eachPaced } from '../../host/pace.js';
import { ignoreUnreadable, walk } from './walk.js';

interface EntryState {
  kind: 'file' | 'executable' | 'link' | 'folder';
  size: number;
  /** Differs after a write. */
  stamp: string;
  /** Written so recently that another write may leave the stamp as it is: file times come from a coarse clock. */
  isFresh: boolean;
  /** A link's target or a file's digest, if it was read. */
  content?: string;
}

/** By path from the top of the tree, parents first. */
export type TreeSnapshot = Map<string, EntryState>;

export interface TreeChanges {
  before: TreeSnapshot;
  now: TreeSnapshot;
  /** What was added, edited or removed, parents first. */
  entries: string[];
  /** Those of `entries` that are or were a file or a link. */
  files: string[];
}

const CLOCK_SLACK_MS = 50;
const chunk = Buffer.allocUnsafe(1 << 16);

export function digestOf(file: string): string {
  const hash = createHash('sha1');
  try {
    const descriptor = fs.openSync(file, 'r');
    try {
      for (let size = fs.readSync(descriptor, chunk); size > 0; size = fs.readSync(descriptor, chunk))
        hash.update(chunk.subarray(0, size));
    } finally {
      fs.closeSync(descriptor);
    }
  } catch (error) {
    ignoreUnreadable(error);
  }
  return hash.digest('hex');
}

export function stampOf(stats: fs.Stats): string {
  return stats.isDirectory() ? 'folder' : `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

function kindOf(stats: fs.Stats): EntryState['kind'] {
  if (stats.isDirectory()) return 'folder';
  if (stats.isSymbolicLink()) return 'link';
  return stats.mode & 0o100 ? 'executable' : 'file';
}

/** Reads no file. `everything` includes Playwright's output and node_modules. */
export async function takeSnapshot(root: string, everything = true): Promise<TreeSnapshot> {
  const snapshot: TreeSnapshot = new Map();
  const freshSince = Date.now() - CLOCK_SLACK_MS;
  const note = (file: string, stats: fs.Stats): void => {
    const content = stats.isSymbolicLink() ? `link to ${fs.readlinkSync(path.join(root, file))}` : undefined;
    const isFresh = stats.isFile() && stats.ctimeMs >= freshSince;
    const stamp = `${stampOf(stats)} ${stats.mode}`;
    snapshot.set(file, { kind: kindOf(stats), size: stats.size, stamp, isFresh, content });
  };
  await walk(root, note, { everything });
  return snapshot;
}

/**
 * What differs between two snapshots of `root`, of which `after` is current. A file that was written with the same
 * bytes does not, if `before` has read it or it is still as it was in the folder `original`.
 */
export async function changesIn(
  root: string,
  before: TreeSnapshot,
  after: TreeSnapshot,
  original?: string,
): Promise<TreeChanges> {
  const isSame = (file: string, old: EntryState, now?: EntryState): boolean => {
    if (now?.kind !== old.kind) return false;
    if (now.kind === 'folder') return true;
    if (now.stamp === old.stamp && !(old.isFresh && old.content)) return true;
    if (now.size !== old.size) return false;
    const content = old.content ?? (original && digestOf(path.join(original, file)));
    return content !== undefined && content === (now.content ?? digestOf(path.join(root, file)));
  };
  const entries = [...after.keys()].filter((file) => !before.has(file));
  await eachPaced(before, ([file, old]) => {
    if (!isSame(file, old, after.get(file))) entries.push(file);
  });
  const isFile = (file: string): boolean =>
    [before, after].some((snapshot) => (snapshot.get(file)?.kind ?? 'folder') !== 'folder');
  return { before, now: after, entries: entries.sort(), files: entries.filter(isFile) };
}
