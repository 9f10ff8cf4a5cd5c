import path from 'node:path';
import { inputBytes, reading } from '../../host/input-file.js';
import type { Story } from '../../model/criteria.js';
import { decodeText } from '../../model/json.js';
import { relativePath } from '../../model/paths.js';
import { readCriteria } from './criteria.js';

export function readStory(root: string, named: string): Story {
  const absolute = path.resolve(root, named);
  const text = reading(`The story ${named}`, () => decodeText(inputBytes('story', absolute)), 'usage');
  const file = relativePath(root, absolute);
  return { file, criteria: readCriteria(text, file) };
}
