// Makes paths, links and variables lead into the copy where they led into the original.
import fs from 'node:fs';
import path from 'node:path';
import { isFolder } from '../../host/files.js';
import { withoutGitLocation } from '../../host/git.js';
import { LeafproofError } from '../../model/errors.js';
import { holds } from '../../model/paths.js';

/** A project's tree, and another tree that stands in for it. Both are real paths. */
export interface Mirror {
  original: string;
  copy: string;
}

/** The real path as far as it exists: a link may point to something that is not built yet. */
export function realPath(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(realPath(parent), path.basename(file));
  }
}

/** Where a link points, after one step. */
export function linkTarget(link: string): string {
  return path.resolve(realPath(path.dirname(link)), fs.readlinkSync(link));
}

export function inCopy({ original, copy }: Mirror, file: string): string {
  return path.join(copy, path.relative(original, file));
}

/** Makes `link` stand for the original's `source`. Windows needs no privilege for a junction, a link to a folder. */
export function makeLink(source: string, target: string, link: string): void {
  try {
    fs.symlinkSync(target, link, isFolder(source) ? 'junction' : 'file');
  } catch (cause) {
    if (process.platform !== 'win32' || (cause as NodeJS.ErrnoException).code !== 'EPERM') throw cause;
    throw new LeafproofError('io', `Cannot copy the link ${source}. Turn on Developer Mode in Windows.`, { cause });
  }
}

export function isEnvFile(file: string): boolean {
  return /^\.env|\.env$/.test(path.basename(file));
}

/**
 * Makes the copy of the link `file`, which holds `text`, so that no write through it reaches the original.
 * A link to a `.env` file becomes a file, and one to a folder around the original is left out.
 */
export function copyLink(file: string, text: string, mirror: Mirror): void {
  const [source, link] = [path.join(mirror.original, file), path.join(mirror.copy, file)];
  const target = path.resolve(realPath(path.dirname(source)), text);
  const real = realPath(target);
  const inside = [target, real].find((each) => holds(mirror.original, each));
  if (isEnvFile(file) && fs.statSync(real, { throwIfNoEntry: false })?.isFile()) fs.copyFileSync(real, link);
  else if (inside) makeLink(source, inCopy(mirror, inside), link);
  else if (!holds(real, mirror.original)) makeLink(source, target, link);
}

/** These may name the tree, yet what lies there is the user's, not the project's. */
const NOT_THE_PROJECT = /^(HOME|TMPDIR|TE?MP|NODE|_|npm_node_execpath|npm_execpath)$/;

/** Variables such as INIT_CWD and GITHUB_WORKSPACE would lead a script back to the original's files. */
export function envInCopy(env: NodeJS.ProcessEnv, mirror: Mirror): NodeJS.ProcessEnv {
  const moved = (file: string): string =>
    path.isAbsolute(file) && holds(mirror.original, file) && fs.existsSync(inCopy(mirror, file))
      ? inCopy(mirror, file)
      : file;
  const entries = Object.entries(withoutGitLocation(env)).map(([name, value]) => [
    name,
    NOT_THE_PROJECT.test(name) ? value : value?.split(path.delimiter).map(moved).join(path.delimiter),
  ]);
  // The last saves the install that `pnpm run` would start on finding linked packages.
  return { ...Object.fromEntries(entries), pnpm_config_verify_deps_before_run: 'false' };
}
