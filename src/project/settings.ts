import fs from 'node:fs';
import path from 'node:path';
import { inputBytes, reading } from '../host/input-file.js';
import { LeafproofError } from '../model/errors.js';
import { checked, parseJson } from '../model/json.js';
import { SETTINGS_FILE } from '../model/own-files.js';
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
