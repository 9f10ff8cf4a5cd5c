import fs from 'node:fs';
import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import type { z } from 'zod';
import { inputBytes, reading } from '../../host/input-file.js';
import { distinct } from '../../model/collections.js';
import { LeafproofError } from '../../model/errors.js';
import { decodeText } from '../../model/json.js';
import { insideProject } from '../paths.js';
import { yamlDocument } from '../yaml.js';

export type SettingsTable = Record<string, unknown>;

export interface Layer {
  file: string;
  values: SettingsTable;
}

const TOML_CONFIG = '_bmad/config.toml';
const OVERRIDES = ['_bmad/config.user.toml', '_bmad/custom/config.toml', '_bmad/custom/config.user.toml'];

/** Those of `files` that the project has. */
export function presentFiles(root: string, files: string[]): string[] {
  return files
    .filter((file) => fs.existsSync(path.join(root, file)))
    .map((file) => insideProject(root, file, 'The configuration file'));
}

/** Lowest layer first. */
export function configFiles(root: string): string[] {
  const hasToml = fs.existsSync(path.join(root, TOML_CONFIG));
  return presentFiles(root, hasToml ? [TOML_CONFIG, ...OVERRIDES] : ['_bmad/tea/config.yaml']);
}

export function readText(root: string, file: string): string {
  const read = (): string => decodeText(inputBytes('customization', path.resolve(root, file)));
  return reading(`Cannot read ${file}`, read).replaceAll('\r\n', '\n');
}

function isTable(value: unknown): value is SettingsTable {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The table under `keys` in a TOML or YAML file; empty if the file has none. */
export function readLayer(root: string, file: string, keys: string[]): Layer {
  const text = readText(root, file);
  return reading(`Cannot read ${file}`, () => {
    let values: unknown = (file.endsWith('.toml') ? parseToml(text) : yamlDocument(text).toJS()) ?? {};
    for (const key of keys) if (isTable(values)) values = values[key] ?? {};
    if (!isTable(values)) throw new Error(`${keys.join('.') || 'it'} must hold keys with values`);
    return { file, values };
  });
}

/** Validates each layer alone, so that an error names its file. Later values override, and lists append. */
export function mergeLayers<Values>(layers: Layer[], schema: z.ZodType<Values>): Values {
  const merged = new Map<string, unknown>();
  for (const { file, values } of layers) {
    const given = Object.entries(values).filter(([, value]) => value !== null);
    const issues = schema.safeParse(Object.fromEntries(given)).error?.issues;
    if (issues) {
      const problems = issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
      throw new LeafproofError('config', `${file}: ${problems.join('; ')}`);
    }
    for (const [key, value] of given) {
      const earlier = merged.get(key);
      merged.set(key, Array.isArray(earlier) && Array.isArray(value) ? mergeLists(earlier, value) : value);
    }
  }
  return schema.parse(Object.fromEntries(merged));
}

/** Tables that all have a `code`, or else an `id`, replace their namesakes in place. */
function mergeLists(earlier: unknown[], later: unknown[]): unknown[] {
  const items = [...earlier, ...later];
  if (!items.every(isTable)) return items;
  const key = ['code', 'id'].find((name) => items.every((item) => name in item));
  return key ? distinct(items, (item) => item[key]) : items;
}
