import path from 'node:path';
import { writeAtomically } from '../../host/atomic-write.js';
import { makeIgnoredFolder } from '../../host/ignored-folder.js';
import type { Redactor } from '../../host/redactor.js';

export interface LogFolder {
  /** Absolute. It ignores itself in git. */
  logFolder: string;
  redactor: Redactor;
  /** A folder above it that later runs write to as well, so that they sweep up what a kill leaves half written. */
  partFolder?: string;
}

export const jsonText = (data: unknown): string => `${JSON.stringify(data, null, 2)}\n`;

/** Redacts text, and data, which it stores as JSON. Bytes are for backups, and are stored as they are. */
export function writeLog({ logFolder, redactor, partFolder }: LogFolder, name: string, content: unknown): void {
  const write = (stored: string | Uint8Array): void => writeAtomically(path.join(logFolder, name), stored, partFolder);
  makeIgnoredFolder(logFolder);
  if (content instanceof Uint8Array) write(content);
  else if (typeof content === 'string') write(redactor.redact(content));
  else write(jsonText(redactor.redactData(content)));
}
