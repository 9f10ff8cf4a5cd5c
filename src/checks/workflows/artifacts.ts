// A workflow's artifacts carry a mark, by which a later run tells them from the user's files.
import fs from 'node:fs';
import path from 'node:path';
import { textIfPlain } from '../../host/files.js';
import { LeafproofError } from '../../model/errors.js';
import { tableRow } from '../../model/markdown.js';

const markOf = (workflow: string): string => `leafproof workflow ${workflow}, which replaces this file on each run`;

export function artifactText(workflow: string, content: string | object): string {
  if (typeof content === 'string') return `${content.trimEnd()}\n\n<!-- Written by ${markOf(workflow)}. -->\n`;
  return `${JSON.stringify({ ...content, written_by: markOf(workflow) }, null, 2)}\n`;
}

/** Throws unless `file` is new, is this workflow's artifact, or already holds `content`. */
export function requireFree(root: string, file: string, workflow: string, content?: string | Buffer): void {
  if (!fs.lstatSync(path.join(root, file), { throwIfNoEntry: false })) return;
  const text = textIfPlain(path.join(root, file))?.replaceAll('\r\n', '\n');
  if (text !== undefined && (text.includes(markOf(workflow)) || text === content?.toString())) return;
  throw new LeafproofError('usage', `${file} exists, and the ${workflow} workflow will not replace it. Move it first.`);
}

export function table(header: string[], rows: string[][]): string {
  return rows.length > 0 ? [header, header.map(() => '---'), ...rows].map(tableRow).join('\n') : 'None.';
}
