import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Hashes } from '../model/identity.js';
import { git, gitRecords, headCommit, quotedForGit } from './git.js';

const SUBMODULE_MODE = '160000';
const HASH_LENGTH = 12;
const MAX_UNTRACKED_FILES = 2_000;
const MAX_UNTRACKED_BYTES = 1 << 20;

function lstat(folder: string, file: string): fs.Stats | undefined {
  return fs.lstatSync(path.join(folder, file), { throwIfNoEntry: false });
}

/** Git's own hashes, after its line-ending filters, so that they compare with the index on any system. */
async function hashFiles(folder: string, files: string[], settings: string[] = []): Promise<Hashes> {
  if (files.length === 0) return {};
  const input = files.map((file) => `${quotedForGit(path.join(folder, file))}\n`).join('');
  const hashes = (await git(folder, [...settings, 'hash-object', '--stdin-paths'], { input })).split('\n');
  return Object.fromEntries(files.map((file, index) => [file, hashes[index]?.slice(0, HASH_LENGTH) ?? '']));
}

/** Its commit, as the index has it, and after that a digest of any edits. */
async function submoduleHash(folder: string): Promise<string> {
  const [commit, edits] = await Promise.all([
    headCommit(folder),
    git(folder, ['diff', '--binary', '--no-ext-diff', 'HEAD']),
  ]);
  return `${commit?.slice(0, HASH_LENGTH)}${edits && `+${hash('sha1', edits).slice(0, HASH_LENGTH)}`}`;
}

/** The content on disk of every tracked file in the repository, by path from `folder`. */
export async function trackedHashes(folder: string): Promise<Hashes> {
  const [staged, modified] = await Promise.all([
    gitRecords(folder, ['ls-files', '-z', '-v', '--stage', '--', ':/']),
    gitRecords(folder, ['ls-files', '-z', '--modified', '--', ':/']),
  ]);
  const hashes = new Map<string, string>();
  const edited = new Set(modified);
  for (const record of staged) {
    const [tag, mode, object = ''] = record.split(' ', 3);
    const file = record.slice(record.indexOf('\t') + 1);
    hashes.set(file, object.slice(0, HASH_LENGTH));
    if (mode === SUBMODULE_MODE && lstat(folder, `${file}/.git`)) {
      hashes.set(file, await submoduleHash(path.join(folder, file)));
      edited.delete(file);
    }
    // Git does not look at a file marked assume-unchanged or skip-worktree.
    else if (tag !== 'H' && lstat(folder, file)?.isFile()) edited.add(file);
  }
  const files: string[] = [];
  for (const file of edited) {
    const stats = lstat(folder, file);
    if (!stats) hashes.delete(file);
    else if (stats.isFile()) files.push(file);
    else hashes.set(file, 'modified');
  }
  // A CRLF checkout looks edited to a git that does not convert, as in a container on Windows.
  const withLf = await hashFiles(folder, files, ['-c', 'core.autocrlf=input']);
  const changed = files.filter((file) => withLf[file] !== hashes.get(file));
  return { ...Object.fromEntries(hashes), ...(await hashFiles(folder, changed)) };
}

/** New files that git does not ignore. One that is left out only counts as changed if it is committed later. */
export async function untrackedHashes(folder: string): Promise<Hashes> {
  const others = ['ls-files', '-z', '--others', '--exclude-standard', '--exclude=node_modules', '--', ':/'];
  const files = (await gitRecords(folder, others)).slice(0, MAX_UNTRACKED_FILES).filter((file) => {
    const stats = lstat(folder, file);
    return stats?.isFile() && stats.size <= MAX_UNTRACKED_BYTES;
  });
  // Playwright may be clearing its output folder at this moment, and a file that vanishes fails the command.
  return hashFiles(folder, files).catch(() => ({}));
}
