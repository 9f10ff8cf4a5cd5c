import fs from 'node:fs';
import path from 'node:path';
import { holds } from '../../model/paths.js';
import { inCopy, type Mirror, makeLink, realPath } from './paths.js';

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
