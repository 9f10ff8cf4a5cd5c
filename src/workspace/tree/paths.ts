import fs from 'node:fs';
import path from 'node:path';
import { isFolder } from '../../host/files.js';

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
  fs.symlinkSync(target, link, isFolder(source) ? 'junction' : 'file');
}
