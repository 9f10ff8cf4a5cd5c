// What a kill could leave behind is named after its process, so that a later one can tell it from what is in use.
import { hash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { namesIn } from './files.js';
import { isAlive, stateOfProcess } from './process/state.js';

/** Containers may share a folder, and a process id means nothing on another host. */
const PREFIX = `leafproof-${hash('sha1', os.hostname()).slice(0, 6)}-`;
const OWNED = new RegExp(`^${PREFIX}(\\d+)-(\\d+)-[\\da-f]{8}(\\.part|\\.[\\da-f]+\\.lock)?$`);
const START = stateOfProcess(process.pid)?.start ?? '0';

export function newOwnedName(): string {
  return `${PREFIX}${process.pid}-${START}-${randomBytes(4).toString('hex')}`;
}

/** Undefined for a name that no leafproof process on this host gave. */
export function ownerOf(name: string): { pid: number; isGone: boolean } | undefined {
  const [, pid, start] = OWNED.exec(name) ?? [];
  return pid ? { pid: Number(pid), isGone: !isAlive(Number(pid), start) } : undefined;
}

/** The entries of `folder` whose names end in `suffix`. Those that a killed process left are removed instead. */
export function sweepFiles(folder: string, suffix: string): string[] {
  return namesIn(folder).filter((name) => {
    const owner = name.endsWith(suffix) && ownerOf(name);
    if (!owner) return false;
    try {
      if (owner.isGone) fs.unlinkSync(path.join(folder, name));
    } catch {
      // Another process was quicker, or it is another user's.
    }
    return !owner.isGone;
  });
}
