// Fills a workspace with the user's files as they are on disk.
import fs from 'node:fs';
import path from 'node:path';
import { eachPaced } from '../../host/pace.js';
import { LeafproofError } from '../../model/errors.js';
import type { Mirror } from './mirror.js';
import { copyLink } from './mirror.js';
import { ignoredIn } from './source.js';
import { ignoreUnreadable, isNodeModules, type Visit, walk } from './walk.js';

type Entries = Map<string, fs.Stats>;

/** Paths are from the top of the tree. */
interface TreeListing {
  entries: Entries;
  /** Files and folders that are ignored and large. */
  leftOut: string[];
}

const MAX_FILES = 250_000;
const MAX_GIB = 10;
const LARGE_FILE_BYTES = 256 * 2 ** 20;

/** How much of the limits an entry takes. */
function shareOf(stats: fs.Stats): number {
  return 1 / MAX_FILES + stats.size / (MAX_GIB * 2 ** 30);
}

/** The largest entry at the top, the largest entry in that, and so on. */
function largestChain(entries: Entries): string[] {
  const shares = new Map<string, number>();
  const largestIn = new Map<string, string>();
  // Children come first, so a folder's share is complete when it is reached.
  for (const [file, stats] of [...entries].reverse()) {
    const [folder, share] = [path.dirname(file), (shares.get(file) ?? 0) + shareOf(stats)];
    shares.set(file, share).set(folder, (shares.get(folder) ?? 0) + share);
    if (share > (shares.get(largestIn.get(folder) ?? '') ?? 0)) largestIn.set(folder, file);
  }
  const chain: string[] = [];
  for (let file = largestIn.get('.'); file; file = largestIn.get(file)) chain.push(file);
  return chain;
}

/** Stops at the entry that passes a limit. */
async function listUpToLimit(
  root: string,
  leftOut: string[],
  signal?: AbortSignal,
): Promise<{ entries: Entries; passedAt?: string }> {
  const entries: Entries = new Map();
  let bytes = 0;
  let passedAt: string | undefined;
  const visit: Visit = (file, stats) => {
    entries.set(file, stats);
    bytes += stats.size;
    if (entries.size > MAX_FILES || bytes > MAX_GIB * 2 ** 30) passedAt = file;
  };
  const omitted = new Set(leftOut);
  await walk(root, visit, { signal, skips: (file) => passedAt !== undefined || omitted.has(file) });
  return { entries, passedAt };
}

/** Lists what is to be copied, and refuses too much before anything is written. */
export async function listWorkTree(root: string, underGit: boolean, signal?: AbortSignal): Promise<TreeListing> {
  for (const leftOut: string[] = []; ; ) {
    const { entries, passedAt } = await listUpToLimit(root, leftOut, signal);
    if (passedAt === undefined) {
      const candidates = [...entries].flatMap(([file, { size }]) => (size > LARGE_FILE_BYTES ? [file] : []));
      const large = await ignoredIn(root, candidates, underGit);
      for (const file of large) entries.delete(file);
      return { entries, leftOut: [...leftOut, ...large] };
    }
    // A folder may hold small files that tests need, so it goes only if no single file is to blame.
    const chain = largestChain(entries);
    const isOneFile = (entries.get(chain.at(-1) ?? '')?.size ?? 0) > LARGE_FILE_BYTES;
    const [culprit] = await ignoredIn(root, isOneFile ? chain.slice(-1) : chain, underGit);
    if (culprit === undefined)
      throw new LeafproofError(
        'io',
        `${root} is too large to copy: the limit is ${MAX_FILES.toLocaleString('en')} files and ${MAX_GIB} GiB, ` +
          `without node_modules and .git. It was passed at ${passedAt}. Move large data out, and leave a link to it.`,
      );
    leftOut.push(culprit);
  }
}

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

/** Copies each entry that is not `present`. */
export async function copyWorkTree(
  { entries }: TreeListing,
  mirror: Mirror,
  present: Set<string>,
  signal?: AbortSignal,
): Promise<void> {
  const folders: [string, fs.Stats][] = [];
  const copyEntry = ([file, stats]: [string, fs.Stats]): Promise<void> | undefined => {
    if (present.has(file) || (isNodeModules(file) && !stats.isFile())) return;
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
