import fs from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../host/atomic-write.js';
import { inputBytes, reading } from '../host/input-file.js';
import type { BaselineEntry } from '../model/baseline.js';
import { checked, parseJson } from '../model/json.js';
import { BASELINE_FILE } from '../model/own-files.js';

export async function parseBaseline(bytes: Uint8Array): Promise<BaselineEntry[]> {
  const { baselineSchema } = await import('../model/baseline.js');
  return reading(BASELINE_FILE, () => checked(parseJson(bytes), baselineSchema)).accepted;
}

export async function readBaseline(root: string): Promise<BaselineEntry[]> {
  const file = path.join(root, BASELINE_FILE);
  return fs.existsSync(file) ? parseBaseline(reading(BASELINE_FILE, () => inputBytes('baseline', file))) : [];
}

/** One entry a line, sorted, so that a review shows exactly what was added. */
export function writeBaseline(root: string, entries: BaselineEntry[]): void {
  const lines = entries
    .map(
      ({ kind, file, titlePath, count, reason = '' }) =>
        `    ${JSON.stringify({ file, titlePath, kind, count, reason })}`,
    )
    .sort();
  const list = lines.length > 0 ? `[\n${lines.join(',\n')}\n  ]` : '[]';
  writeAtomically(path.join(root, BASELINE_FILE), `{\n  "version": 1,\n  "accepted": ${list}\n}\n`);
}
