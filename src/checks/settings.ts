import fs from 'node:fs';
import path from 'node:path';
import { LeafproofError, messageOf } from '../model/errors.js';
import { describeMismatch, parseJson } from '../model/json.js';
import { SETTINGS_FILE } from '../model/own-files.js';
import type { Settings } from '../model/settings.js';
import type { FindingKind } from '../model/verdict.js';
import { KINDS } from '../reconcile/kinds.js';

function invalid(reason: string): LeafproofError {
  return new LeafproofError('config', `${SETTINGS_FILE}: ${reason}`);
}

export async function parseSettings(bytes: Uint8Array): Promise<Settings> {
  let data: unknown;
  try {
    data = parseJson(bytes);
  } catch (error) {
    throw invalid(`it is not UTF-8 JSON (${messageOf(error)})`);
  }
  const { settingsSchema } = await import('../model/settings.js');
  const parsed = settingsSchema.safeParse(data);
  if (!parsed.success) throw invalid(describeMismatch(parsed.error));
  for (const [kind, severity] of Object.entries(parsed.data.severity ?? {}))
    if (severity !== 'error' && !KINDS[kind as FindingKind].adjustable)
      throw invalid(
        `"${kind}" cannot be turned down: it stands for a test that did not pass, or for missing evidence.`,
      );
  return parsed.data;
}

export async function readSettings(projectRoot: string): Promise<Settings> {
  const file = path.join(projectRoot, SETTINGS_FILE);
  return fs.existsSync(file) ? parseSettings(fs.readFileSync(file)) : {};
}
