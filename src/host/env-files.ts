import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'dotenv';
import type { Hashes } from '../model/identity.js';
import { ancestors } from '../model/paths.js';
import { inputBytes } from './input-file.js';

const ENV_FILE = /^\.env(rc)?($|[._-])|\.env$/i;
/** These are committed for all to read, and hold stand-ins. */
const TEMPLATE = /[._-](example|sample|template|dist|schema)($|\.)|^(example|sample|template)\.|\.[cm]?[jt]s$/i;
const NOT_SEARCHED = new Set(['node_modules', '.git']);
/** Keeps the search quick in a large repository. Nearer folders are searched first. */
const MAX_FOLDERS = 2_000;

export function holdsVariables(file: string): boolean {
  const name = path.basename(file);
  return ENV_FILE.test(name) && !TEMPLATE.test(name);
}

export function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The folder and its parents, up to the top of its repository. Outside git, up to its package. */
export function foldersUpFrom(start: string): string[] {
  const folders = ancestors(start);
  const top = ['.git', 'package.json']
    .map((marker) => folders.findIndex((folder) => fs.existsSync(path.join(folder, marker))))
    .find((index) => index >= 0);
  return folders.slice(0, (top ?? 0) + 1);
}

/** In a monorepo, a suite's `.env` may lie above its folder, below it, or in the app beside it. */
function findEnvFiles(start: string): string[] {
  const files: string[] = [];
  // A set's loop also visits what is added on the way.
  const folders = new Set(foldersUpFrom(start));
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory()) {
        if (!NOT_SEARCHED.has(entry.name) && folders.size < MAX_FOLDERS) folders.add(file);
      } else if (holdsVariables(entry.name)) files.push(file);
    }
  }
  return files;
}

/** `checkout@time` of each file's last write. A digest of the content would let a secret be guessed. */
export function envStamps(folder: string, files: string[]): Hashes {
  const { ino, birthtimeMs } = fs.statSync(folder);
  const stamps = files.flatMap((file) => {
    const stats = fs.statSync(path.join(folder, file), { throwIfNoEntry: false });
    return stats?.isFile() ? [[file, `${ino}-${birthtimeMs}@${stats.mtimeMs}`]] : [];
  });
  return Object.fromEntries(stamps);
}

/** The names and values in the `.env` files of the project that holds `folder`. A name may come more than once. */
export function envFileEntries(folder: string): [name: string, value: string][] {
  return findEnvFiles(path.resolve(folder)).flatMap((file) => {
    try {
      return Object.entries(parse(inputBytes('settings', file)));
    } catch {
      // Such as a broken link, or a pipe that a password manager serves.
      return [];
    }
  });
}
