import fs from 'node:fs';
import path from 'node:path';
import { eachPaced } from '../../host/pace.js';
import { LeafproofError } from '../../model/errors.js';
import { holds } from '../../model/paths.js';
import { linkNodeModules } from './node-modules.js';
import { inCopy, linkTarget, type Mirror, makeLink, realPath } from './paths.js';
import { ignoreUnreadable, isNodeModules, type Visit, walk } from './walk.js';

export type Listing = Map<string, fs.Stats>;

const MAX_FILES = 250_000;
const MAX_GIB = 10;
/** Up to this size, a read and a write are faster than `copyFile`, even where that could clone. */
const SMALL_FILE_BYTES = 128 << 10;

/** Lists what is to be copied, and refuses too much before anything is written. */
export async function listTree(root: string, signal?: AbortSignal): Promise<Listing> {
  const listing: Listing = new Map();
  let bytes = 0;
  const visit: Visit = (file, stats) => {
    listing.set(file, stats);
    bytes += stats.size;
    if (listing.size <= MAX_FILES && bytes <= MAX_GIB * 2 ** 30) return;
    throw new LeafproofError(
      'io',
      `${root} is too large to copy: the limit is ${MAX_FILES.toLocaleString('en')} files and ${MAX_GIB} GiB, ` +
        `without node_modules and .git. It was passed at ${file}. Move large data out, and leave a link to it.`,
    );
  };
  await walk(root, visit, { signal });
  return listing;
}

function copyLink(source: string, link: string, mirror: Mirror): void {
  const target = linkTarget(source);
  const inside = [target, realPath(target)].find((file) => holds(mirror.original, file));
  makeLink(source, inside ? inCopy(mirror, inside) : target, link);
}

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

export async function copyTree(listing: Listing, mirror: Mirror, signal?: AbortSignal): Promise<void> {
  const modules: string[] = [];
  const folders: [string, fs.Stats][] = [];
  const copyEntry = ([file, stats]: [string, fs.Stats]): Promise<void> | undefined => {
    const [from, to] = [mirror.original + path.sep + file, mirror.copy + path.sep + file];
    try {
      if (stats.isFile()) {
        if (stats.size > SMALL_FILE_BYTES) return copyLargeFile(from, to, stats).catch(ignoreUnreadable);
        copySmallFile(from, to, stats);
      } else if (isNodeModules(file)) modules.push(file);
      else if (stats.isSymbolicLink()) copyLink(from, to, mirror);
      else {
        fs.mkdirSync(to);
        folders.push([to, stats]);
      }
    } catch (error) {
      ignoreUnreadable(error);
    }
  };
  fs.mkdirSync(mirror.copy, { recursive: true });
  await eachPaced(listing, copyEntry, signal);
  await linkNodeModules(mirror, modules);
  // Last, since filling a folder changes its time and needs it writable.
  await eachPaced(folders.reverse(), ([folder, stats]) => {
    fs.utimesSync(folder, stats.atimeMs / 1000, stats.mtimeMs / 1000);
    fs.chmodSync(folder, stats.mode | 0o700);
  });
}
