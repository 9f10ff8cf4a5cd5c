import { hash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { eachPaced } from './copy/pace.js';
import { isAlive } from './process.js';

/** Containers may share a temp folder, and a process id means nothing on another host. */
const PREFIX = `leafproof-${hash('sha1', os.hostname()).slice(0, 6)}-`;
const OWN_NAME = new RegExp(`^${PREFIX}(\\d+)-\\w{6}$`);

/** Much faster than `fs.promises.rm` on many small files, and not stopped by a read-only folder. */
async function removeFiles(folder: string): Promise<void> {
  fs.chmodSync(folder, 0o700);
  await eachPaced(fs.readdirSync(folder, { withFileTypes: true }), (entry) => {
    const file = path.join(folder, entry.name);
    return entry.isDirectory() ? removeFiles(file) : fs.unlinkSync(file);
  });
}

/** Never fails: that would hide the work's own result, and the next run sweeps what is left. */
async function remove(folder: string): Promise<void> {
  await removeFiles(folder).catch(() => {});
  await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
}

/** Removes the folders of this user's leafproof processes that were killed. */
async function sweep(parent: string): Promise<void> {
  for (const name of await fs.promises.readdir(parent)) {
    const pid = OWN_NAME.exec(name)?.[1];
    if (!pid || isAlive(Number(pid))) continue;
    const folder = path.join(parent, name);
    const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
    if (stats?.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid)) await remove(folder);
  }
}

/** Gives `work` an empty folder, by its real path, and removes it afterwards. */
export async function withTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), `${PREFIX}${process.pid}-`)));
  // A temp folder may be writable but not listable.
  const swept = sweep(path.dirname(folder)).catch(() => {});
  try {
    return await work(folder);
  } finally {
    await Promise.all([remove(folder), swept]);
  }
}
