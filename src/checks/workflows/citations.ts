// A model may invent its evidence, so each place that it cites is looked up.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { inputBytes } from '../../host/input-file.js';
import { messageOf } from '../../model/errors.js';
import { decodeText } from '../../model/json.js';
import { code } from '../../model/markdown.js';
import { holds } from '../../model/paths.js';

export const citationSchema = z.object({
  file: z.string().min(1).describe('From the project root.'),
  line: z.int().min(1),
  snippet: z.string().trim().min(1).describe('Copied exactly. It begins on that line.'),
});

export type Citation = z.infer<typeof citationSchema>;

export const citationText = ({ file, line, snippet }: Citation): string =>
  `${code(`${file}:${line}`)} ${code(snippet)}`;

const squeezed = (text: string): string => text.replace(/\s+/g, ' ').trim();

function citationsIn(value: unknown): Citation[] {
  if (typeof value !== 'object' || value === null) return [];
  return 'snippet' in value ? [citationSchema.parse(value)] : Object.values(value).flatMap(citationsIn);
}

function requireCited(root: string, { file, line, snippet }: Citation, redact: (text: string) => string): void {
  const absolute = path.resolve(root, file);
  if (path.isAbsolute(file) || !holds(root, fs.existsSync(absolute) ? fs.realpathSync(absolute) : absolute))
    throw new Error('it is no path from the project root to a file in the project');
  const lines = decodeText(inputBytes('record', absolute)).split(/\r\n|\r|\n/);
  // The snippet has been redacted, so the source must be too.
  const textTo = (end?: number): string => squeezed(redact(lines.slice(line - 1, end).join('\n')));
  const start = textTo().indexOf(squeezed(snippet));
  if (start < 0 || start >= textTo(line).length) throw new Error(`${JSON.stringify(snippet)} is not on that line`);
}

/** What is wrong with each citation anywhere in `output`. White space may differ. */
export function falseCitations(root: string, output: unknown, redact = (text: string): string => text): string[] {
  return citationsIn(output).flatMap((citation) => {
    try {
      requireCited(root, citation, redact);
      return [];
    } catch (error) {
      return `${citation.file}:${citation.line}: ${messageOf(error)}`;
    }
  });
}
