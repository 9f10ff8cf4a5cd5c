import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Hashes } from '../model/identity.js';
import { relativePath } from '../model/paths.js';
import { entriesOf, foldersUpFrom, holdsVariables } from './env-files.js';
import { textIfPlain } from './files.js';
import { git, gitRecords, headCommit, quotedForGit } from './git.js';
import { ignoreFileFinder } from './ignore-files.js';

const SUBMODULE_MODE = '160000';
/** Stands for the hash of an edited file that cannot or must not have one. */
export const MODIFIED = 'modified';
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
    else hashes.set(file, MODIFIED);
  }
  // A CRLF checkout looks edited to a git that does not convert, as in a container on Windows.
  const withLf = await hashFiles(folder, files, ['-c', 'core.autocrlf=input']);
  const changed = files.filter((file) => withLf[file] !== hashes.get(file));
  for (const file of changed) hashes.set(file, MODIFIED);
  const open = changed.filter((file) => !holdsVariables(file));
  return { ...Object.fromEntries(hashes), ...(await hashFiles(folder, open)) };
}

/** New files that git does not ignore, and `.env` files outside ignored folders. */
export function untrackedFiles(folder: string): Promise<string[]> {
  const rules = ['node_modules', '!.env', '!.env[._-]*', '!*.env', '.env*/', '*.env/'].map(
    (rule) => `--exclude=${rule}`,
  );
  return gitRecords(folder, ['ls-files', '-z', '--others', '--exclude-standard', ...rules, '--', ':/']);
}

/** As `untrackedFiles`, for the package around a folder that is in no repository. */
export function filesOutsideGit(folder: string): string[] {
  const top = foldersUpFrom(folder).at(-1) ?? folder;
  const isIgnored = ignoreFileFinder(textIfPlain);
  const filesIn = (parent: string): string[] =>
    entriesOf(parent).flatMap((entry) => {
      const file = path.join(parent, entry.name);
      if (!entry.isDirectory()) return holdsVariables(file) || !isIgnored(file, false, top) ? [file] : [];
      return /^(node_modules$|\.)/.test(entry.name) || isIgnored(file, true, top) ? [] : filesIn(file);
    });
  return filesIn(top).map((file) => relativePath(folder, file));
}

/** A file that is left out counts as changed if it is committed later. */
export async function untrackedHashes(folder: string, untracked: string[]): Promise<Hashes> {
  const files = untracked.slice(0, MAX_UNTRACKED_FILES).filter((file) => {
    const stats = lstat(folder, file);
    return stats?.isFile() && stats.size <= MAX_UNTRACKED_BYTES && !holdsVariables(file);
  });
  // Playwright may be clearing its output folder at this moment, and a file that vanishes fails the command.
  return hashFiles(folder, files).catch(() => ({}));
}

/** Those of `files` whose content is newer than `time`, by a report saved at `savedAt`. A checkout writes every file, so git decides. */
export async function editedSince(folder: string, files: string[], time: number, savedAt: number): Promise<string[]> {
  const writtenAt = (file: string): number => lstat(folder, file)?.mtimeMs ?? 0;
  const written = files.filter((file) => writtenAt(file) > time);
  if (written.length === 0) return [];
  const names = ['-z', '--name-only', '--relative'];
  const [tracked, edited, committed] = await Promise.all(
    [
      ['ls-files', '-z', '--', ':/'],
      ['diff', ...names, 'HEAD'],
      ['log', ...names, '--format=', '-m', '--first-parent', `--max-age=${Math.ceil(time / 1000)}`],
    ].map(async (args) => new Set(await gitRecords(folder, args).catch(() => []))),
  );
  // Without git, a copy made for this check shows only by being older than the report's own copy.
  return written.filter((file) =>
    tracked?.has(file) ? edited?.has(file) || committed?.has(file) : writtenAt(file) > savedAt,
  );
}
