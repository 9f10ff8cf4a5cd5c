import fs from 'node:fs';
import path from 'node:path';
import type { Story } from '../model/criteria.js';
import { LeafproofError } from '../model/errors.js';
import { relativePath } from '../model/paths.js';
import { readCriteria } from '../scope/story/criteria.js';

const MAX_BYTES = 2 ** 20;

export function readStory(root: string, named: string): Story {
  const absolute = path.resolve(root, named);
  const stats = fs.statSync(absolute, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new LeafproofError('usage', `The story ${named} is not a file.`);
  if (stats.size > MAX_BYTES) throw new LeafproofError('usage', `The story ${named} is larger than 1 MiB.`);
  const file = relativePath(root, absolute);
  return { file, criteria: readCriteria(new TextDecoder().decode(fs.readFileSync(absolute)), file) };
}
