import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { newOwnedName, ownerOf, sweepFiles } from './owned-names.js';

export interface Lock {
  folder: string;
  key: string;
  /** Called again and again while another holds the lock. It throws to give up. */
  whileHeld?: (pid: number) => void;
}

/** Two that ask at the same moment see each other and both step back, so the first tries prove no holder. */
const TIES = 5;
const MAX_PAUSE_MS = 50;

/**
 * Runs `work` while no other process on this host holds the lock. Each contender has a file of its own, so that a
 * killed holder's is simply removed, and two can never both take it over.
 */
export async function withLock<T>({ folder, key, whileHeld }: Lock, work: () => Promise<T>): Promise<T> {
  const suffix = `.${hash('sha1', key).slice(0, 12)}.lock`;
  const own = newOwnedName() + suffix;
  for (let tries = 0; ; tries++) {
    fs.writeFileSync(path.join(folder, own), '', { flag: 'wx' });
    const other = sweepFiles(folder, suffix).find((name) => name !== own);
    try {
      if (!other) return await work();
    } finally {
      fs.rmSync(path.join(folder, own), { force: true });
    }
    if (tries >= TIES) whileHeld?.(ownerOf(other)?.pid ?? 0);
    await sleep(Math.random() * MAX_PAUSE_MS);
  }
}
