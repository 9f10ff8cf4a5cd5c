import fs from 'node:fs';
import path from 'node:path';
import { LeafproofError, messageOf } from '../model/errors.js';
import { isWithin, relativePath } from '../model/paths.js';
import { refuse } from './messages.js';

const MAX_LINKS = 40;

/** Where a write to `file` would land. Unlike realpath, it also answers for new paths and dangling links. */
function destination(file: string, links = 0): string {
  if (fs.existsSync(file) || path.dirname(file) === file) return fs.realpathSync.native(file);
  if (links > MAX_LINKS) throw new Error('its symbolic links form a loop');
  const folder = destination(path.dirname(file), links);
  const entry = path.join(folder, path.basename(file));
  if (!fs.lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink()) return entry;
  const target = fs.readlinkSync(entry);
  // path.join would fold `link/..` before the link is followed.
  return destination(path.isAbsolute(target) ? target : `${folder}${path.sep}${target}`, links + 1);
}

function realRelative(root: string, named: string, what: string): string {
  try {
    return relativePath(root, destination(path.resolve(root, named)));
  } catch (error) {
    throw new LeafproofError('usage', `Cannot use ${what} ${named}: ${messageOf(error)}`, { cause: error });
  }
}

function isInside(relative: string): boolean {
  return isWithin(relative, '.') && !path.isAbsolute(relative);
}

/** `named` relative to the real path `root`, unless it leaves the project. `what` names it in errors, as in `--story`. */
export function insideProject(root: string, named: string, what: string, mustExist = false): string {
  if (named === '') refuse(`${what} needs a path.`);
  const real = realRelative(root, named, what);
  if (!isInside(real)) refuse(`${what} ${named} leads outside the project ${root}.`);
  const absolute = path.resolve(root, named);
  if (mustExist && !fs.existsSync(absolute)) refuse(`${what} ${named} does not exist.`);
  const asNamed = relativePath(root, absolute);
  return isInside(asNamed) ? asNamed : real;
}

/** TEA's checkpoints may spell out the folder that their paths are from. */
export function withoutRootMark(file: string): string {
  return file.replace('{project-root}/', '');
}

/** Whether `entry`, or anything below it, is the same file as `wanted`. */
function reaches(root: string, entry: string, wanted: fs.BigIntStats, seen: Set<string>): boolean {
  if (!fs.existsSync(entry)) return false;
  const stats = fs.statSync(entry, { bigint: true });
  if (!stats.isDirectory()) return stats.dev === wanted.dev && stats.ino === wanted.ino;
  const folder = fs.realpathSync.native(entry);
  if (seen.has(folder) || !isInside(relativePath(root, folder))) return false;
  seen.add(folder);
  return fs.readdirSync(folder).some((name) => reaches(root, path.join(folder, name), wanted, seen));
}

/** Throws if writing `jsonPath` would replace a protected file, or an existing file under a protected folder. */
export function guardResultFile(root: string, jsonPath: string, protectedPaths: string[]): void {
  const result = realRelative(root, insideProject(root, jsonPath, '--json'), '--json');
  const existing = fs.statSync(path.join(root, result), { bigint: true, throwIfNoEntry: false });
  if (existing?.isDirectory()) refuse(`--json ${jsonPath} is a folder. Name a file.`);
  const seen = new Set<string>();
  const clash = protectedPaths.find((named) =>
    existing
      ? reaches(root, path.resolve(root, named), existing, seen)
      : isWithin(realRelative(root, named, 'the path'), result),
  );
  if (clash === undefined) return;
  refuse(`--json ${jsonPath} would overwrite ${clash}, or a file in it. Name another file.`);
}
