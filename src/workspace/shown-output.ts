import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { createRedactor } from '../host/redactor.js';
import type { Workspace } from './workspace.js';

const MAX_LENGTH = 4_000;

/** The end of what a program in the workspace printed, without secrets or the temporary folder's name. */
export function shownOutput({ original, project }: Workspace, printed: string): string {
  const plain = stripVTControlCharacters(printed)
    .replaceAll(project.root + path.sep, '')
    .trim();
  if (!plain) return '';
  const text = createRedactor({ folder: original.root, env: original.env }).redact(plain);
  return text.length > MAX_LENGTH ? `…${text.slice(-MAX_LENGTH)}` : text;
}
