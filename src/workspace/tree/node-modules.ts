import fs from 'node:fs';
import path from 'node:path';
import { isFolder, namesIn } from '../../host/files.js';
import { eachPaced } from '../../host/pace.js';
import { ancestors, holds } from '../../model/paths.js';
import { linkTarget, type Mirror, makeLink, realPath } from './mirror.js';
import { type Visit, walk } from './walk.js';

/** Hidden folders that hold installed code. The others are caches, which tools make again in the copy. */
const STORES = new Set(['.store', '.bun', '.deno']);
/** Generated from the project's source, and again by its build. */
const GENERATED = '.prisma';
/** pnpm installs a `file:` package as hard links to its source, so a write to it would reach the original. */
const PNPM_FILE_PACKAGE = /(^|[\\/])\.pnpm[\\/][^\\/]+@file\+/;
/**
 * `pnpm run` may install first. If it found its store and its records in the copy, it would repair the original's
 * packages through the links. So the store has another name there, and the records are left out.
 */
const PNPM_STORE_IN_COPY = '.pnpm-linked';
const PNPM_RECORDS = /^\.(modules\.yaml|pnpm-workspace-state.*)$/;

function withStoreRenamed(text: string): string {
  return text.replace(/(?<=(?:\.\.|node_modules)[\\/])\.pnpm(?=[\\/])/g, PNPM_STORE_IN_COPY);
}

/** pnpm's commands are scripts that find their package from where they lie. */
function copyCommand(source: string, command: string): void {
  const script = fs
    .readFileSync(source, 'latin1')
    .replace(/\.\.[\\/](node_modules[\\/])?\.pnpm[\\/]/g, withStoreRenamed);
  fs.writeFileSync(command, script, { encoding: 'latin1', mode: fs.statSync(source).mode });
}

/** An installed package stays where it is. One that is the project's own source is taken from the copy. */
function packageTarget(source: string, mirror: Mirror): string {
  const real = realPath(linkTarget(source));
  const relative = path.relative(mirror.original, real);
  const installed = relative.split(path.sep).includes('node_modules') && !PNPM_FILE_PACKAGE.test(relative);
  return holds(mirror.original, real) && !installed ? path.join(mirror.copy, withStoreRenamed(relative)) : real;
}

async function linkPackages(from: string, to: string, mirror: Mirror): Promise<void> {
  fs.mkdirSync(to, { recursive: true });
  await eachPaced(fs.readdirSync(from, { withFileTypes: true }), (entry) => {
    const { name } = entry;
    const [source, link] = [path.join(from, name), path.join(to, name === '.pnpm' ? PNPM_STORE_IN_COPY : name)];
    if (name === GENERATED || PNPM_FILE_PACKAGE.test(source))
      return fs.promises.cp(source, link, { recursive: true, verbatimSymlinks: true });
    if (!entry.isFile() && (name === '.bin' || name === '.pnpm' || /^@[^@]+$/.test(name)))
      return fs.existsSync(source) ? linkPackages(source, link, mirror) : undefined;
    // A revision may have committed packages of its own.
    if (fs.lstatSync(link, { throwIfNoEntry: false })) return;
    if (PNPM_RECORDS.test(name)) return;
    if (entry.isFile())
      return path.basename(from) === '.bin' ? copyCommand(source, link) : fs.copyFileSync(source, link);
    if (name.startsWith('.') && !STORES.has(name)) return;
    makeLink(source, entry.isSymbolicLink() ? packageTarget(source, mirror) : source, link);
  });
}

/**
 * Gives the mirror's copy, which may be any checkout of the project, the packages installed in the original.
 * `folders` are the original's node_modules folders, relative to it; those above it start with `..`.
 */
export async function linkNodeModules(mirror: Mirror, folders: string[]): Promise<void> {
  for (const folder of folders) {
    const from = path.join(mirror.original, folder);
    if (isFolder(from)) await linkPackages(from, path.join(mirror.copy, folder), mirror);
  }
}

/**
 * Places a stand-in for `original` in the empty folder `parent`, under the same name, and deep enough for the
 * node_modules above `original` to lie above it too. Links those; does not create the stand-in itself.
 */
export async function placeMirror(original: string, parent: string): Promise<Mirror> {
  const hoisted = modulesAbove(original);
  const top = path.dirname(hoisted.at(-1) ?? original);
  const mirror = { original, copy: path.join(parent, path.relative(top, original)) };
  await linkNodeModules(
    mirror,
    hoisted.map((folder) => path.relative(original, folder)),
  );
  return mirror;
}

export function modulesAbove(folder: string): string[] {
  return ancestors(path.dirname(folder))
    .map((above) => path.join(above, 'node_modules'))
    .filter(isFolder);
}

/** Whether an entry of node_modules is one that tools write as they run. */
export function isPackageCache(name: string): boolean {
  return name.startsWith('.') && !STORES.has(name) && name !== '.pnpm' && name !== '.bin';
}

/**
 * What was written in the node_modules `folders` after `since`, a time of the file system's clock. A folder stands for
 * a file that was removed from it. Paths are absolute.
 */
export async function installedWrites(folders: string[], since: number): Promise<string[]> {
  const written: string[] = [];
  // A new hard link changes only the one time, and an archive may have set the other to the future.
  const isNew = ({ mtimeMs, ctimeMs }: fs.Stats): boolean => mtimeMs > since && ctimeMs > since;
  const packages = folders.flatMap((folder) =>
    namesIn(folder)
      .filter((name) => !isPackageCache(name))
      .map((name) => path.join(folder, name)),
  );
  for (const root of packages) {
    const stats = fs.lstatSync(root, { throwIfNoEntry: false });
    // A linked package is found where it really is, or is the project's own source.
    if (!stats?.isDirectory()) continue;
    const visit: Visit = (file, each) => {
      if (isNew(each) && !/(^|[\\/])\.cache([\\/]|$)/.test(file)) written.push(path.join(root, file));
    };
    visit('', stats);
    await walk(root, visit, { everything: true });
  }
  const parents = new Set(written.map((file) => path.dirname(file)));
  return written.filter((file) => !parents.has(file));
}
