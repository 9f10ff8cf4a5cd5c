import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { eachPaced } from '../../host/pace.js';
import type { Mirror } from './paths.js';
import { ignoreUnreadable, walk } from './walk.js';

export interface Changes {
  added: string[];
  /** Edited or removed. */
  altered: string[];
}

interface State {
  stamp: string;
  size: number;
  /** A link's target, or the digest of a file that may differ from the original's. */
  content?: string;
}

/** File times come from a coarse clock, so a write this close to another may leave the stamp as it was. */
const CLOCK_SLACK_MS = 50;
const chunk = Buffer.allocUnsafe(1 << 16);

function digest(file: string): string {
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

async function snapshot(root: string, readFrom = Number.POSITIVE_INFINITY): Promise<Map<string, State>> {
  const states = new Map<string, State>();
  await walk(root, (file, stats) => {
    if (stats.isDirectory()) return;
    const state: State = { stamp: `${stats.ino} ${stats.mtimeMs} ${stats.ctimeMs}`, size: stats.size };
    if (stats.isSymbolicLink()) state.content = `link to ${fs.readlinkSync(path.join(root, file))}`;
    else if (stats.ctimeMs >= readFrom) state.content = digest(path.join(root, file));
    states.set(file, state);
  });
  return states;
}

/**
 * Notes the copy's state, and gives a function that lists what differs from it, by relative path. Files untouched
 * since `copiedAt` are not read: should one be rewritten, the original has its bytes.
 */
export async function watchChanges({ original, copy }: Mirror, copiedAt: number): Promise<() => Promise<Changes>> {
  const before = await snapshot(copy, copiedAt - CLOCK_SLACK_MS);
  const isSame = (file: string, old: State, now: State | undefined): boolean => {
    if (now?.size !== old.size) return false;
    if (now.stamp === old.stamp && !old.content) return true;
    return (now.content ?? digest(path.join(copy, file))) === (old.content ?? digest(path.join(original, file)));
  };
  return async () => {
    const after = await snapshot(copy);
    const altered: string[] = [];
    await eachPaced(before, ([file, old]) => {
      if (!isSame(file, old, after.get(file))) altered.push(file);
    });
    return { added: [...after.keys()].filter((file) => !before.has(file)), altered };
  };
}

/** As `watchChanges`, for a folder that has no original to compare with: any write counts. */
export async function watchWrites(root: string): Promise<() => Promise<Changes>> {
  const before = await snapshot(root);
  return async () => {
    const after = await snapshot(root);
    const altered = [...before].filter(([file, { stamp }]) => after.get(file)?.stamp !== stamp);
    return { added: [...after.keys()].filter((file) => !before.has(file)), altered: altered.map(([file]) => file) };
  };
}
