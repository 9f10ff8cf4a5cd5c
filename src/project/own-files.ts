import fs from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../host/atomic-write.js';
import { inputBytes, reading } from '../host/input-file.js';
import type { BaselineEntry } from '../model/baseline.js';
import { LeafproofError } from '../model/errors.js';
import { checked, parseJson } from '../model/json.js';
import { BASELINE_FILE, SETTINGS_FILE } from '../model/own-files.js';
import type { Settings } from '../model/settings.js';
import type { FindingKind } from '../model/verdict.js';
import { KINDS } from '../reconcile/kinds.js';

export async function parseSettings(bytes: Uint8Array): Promise<Settings> {
  const { settingsSchema } = await import('../model/settings.js');
  const settings = reading(SETTINGS_FILE, () => checked(parseJson(bytes), settingsSchema));
  for (const [kind, severity] of Object.entries(settings.severity ?? {}))
    if (severity !== 'error' && !KINDS[kind as FindingKind].adjustable)
      throw new LeafproofError(
        'config',
        `${SETTINGS_FILE}: "${kind}" cannot be turned down: it stands for a test that did not pass, or for missing evidence.`,
      );
  return settings;
}

export async function readSettings(projectRoot: string): Promise<Settings> {
  const file = path.join(projectRoot, SETTINGS_FILE);
  return fs.existsSync(file) ? parseSettings(reading(SETTINGS_FILE, () => inputBytes('settings', file))) : {};
}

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
