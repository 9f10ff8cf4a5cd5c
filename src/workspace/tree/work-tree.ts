// Fills a workspace with the user's files as they are on disk.
import fs from 'node:fs';
import path from 'node:path';
import { eachPaced } from '../../host/pace.js';
import { copyLink } from './links.js';
import type { Mirror } from './paths.js';
import { ignoreUnreadable, isNodeModules } from './walk.js';
import type { TreeListing } from './work-tree-listing.js';

/** Up to this size, a read and a write are faster than `copyFile`, even where that could clone. */
const SMALL_FILE_BYTES = 128 << 10;

function copySmallFile(from: string, to: string, stats: fs.Stats): void {
  const bytes = fs.readFileSync(from);
  const descriptor = fs.openSync(to, 'wx');
  try {
    fs.writeFileSync(descriptor, bytes);
    fs.fchmodSync(descriptor, stats.mode);
    fs.futimesSync(descriptor, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  } finally {
    fs.closeSync(descriptor);
  }
}

async function copyLargeFile(from: string, to: string, stats: fs.Stats): Promise<void> {
  await fs.promises.copyFile(from, to, fs.constants.COPYFILE_FICLONE);
  fs.utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
}

/** Copies each entry for which `isPresent` is false. */
export async function copyWorkTree(
  { entries }: TreeListing,
  mirror: Mirror,
  isPresent: (file: string) => boolean,
  signal?: AbortSignal,
): Promise<void> {
  const folders: [string, fs.Stats][] = [];
  const copyEntry = ([file, stats]: [string, fs.Stats]): Promise<void> | undefined => {
    if (isPresent(file) || (isNodeModules(file) && !stats.isFile())) return;
    const [from, to] = [mirror.original + path.sep + file, mirror.copy + path.sep + file];
    try {
      if (stats.isSymbolicLink()) copyLink(file, fs.readlinkSync(from), mirror);
      else if (stats.isDirectory()) {
        fs.mkdirSync(to, { recursive: true });
        folders.push([to, stats]);
      } else if (stats.size > SMALL_FILE_BYTES) return copyLargeFile(from, to, stats).catch(ignoreUnreadable);
      else copySmallFile(from, to, stats);
    } catch (error) {
      ignoreUnreadable(error);
    }
  };
  await eachPaced(entries, copyEntry, signal);
  // Last, since filling a folder changes its time and needs it writable.
  await eachPaced(folders.reverse(), ([folder, stats]) => {
    fs.utimesSync(folder, stats.atimeMs / 1000, stats.mtimeMs / 1000);
    fs.chmodSync(folder, stats.mode | 0o700);
  });
}
