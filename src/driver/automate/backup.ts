import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { readJson } from '../../host/input-file.js';
import type { Redactor } from '../../host/redactor.js';
import type { Edits } from '../agents/collect-work.js';
import { jsonText } from '../agents/log-folder.js';

const contentSchema = z.union([z.string(), z.object({ base64: z.string() }), z.null()]);
const backupSchema = z.object({ version: z.literal(1), files: z.record(z.string(), contentSchema) });
type StoredContent = z.infer<typeof contentSchema>;

/** Null if there is no such file. */
export function readBytes(root: string, file: string): Buffer | null {
  const absolute = path.join(root, file);
  return fs.existsSync(absolute) && fs.statSync(absolute).isFile() ? fs.readFileSync(absolute) : null;
}

/** Each file as JSON can hold it exactly: as text, or in base64 if it is binary or `redactor` would alter it. */
export function storedContents(files: Edits, redactor?: Redactor): Record<string, StoredContent> {
  const stored = (bytes: Buffer): StoredContent => {
    const text = bytes.toString();
    return isUtf8(bytes) && (redactor?.redact(text) ?? text) === text ? text : { base64: bytes.toString('base64') };
  };
  return Object.fromEntries([...files].map(([file, bytes]) => [file, bytes && stored(bytes)]));
}

export function backupOf(files: Edits, redactor: Redactor): Buffer {
  return Buffer.from(jsonText({ version: 1, files: storedContents(files, redactor) }));
}

export function readBackup(file: string): Edits {
  const bytesOf = (content: NonNullable<StoredContent>): Buffer =>
    typeof content === 'string' ? Buffer.from(content) : Buffer.from(content.base64, 'base64');
  const { files } = readJson('record', file, backupSchema);
  return new Map(Object.entries(files).map(([name, content]) => [name, content === null ? null : bytesOf(content)]));
}
