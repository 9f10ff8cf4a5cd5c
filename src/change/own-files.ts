// leafproof's own files as a commit has them. A change that repairs a broken one must be able to pass, so that counts
// as none.
import path from 'node:path';
import type { BaselineEntry } from '../model/baseline.js';
import { BASELINE_FILE, SETTINGS_FILE } from '../model/own-files.js';
import type { Settings } from '../model/settings.js';
import { parseBaseline, parseSettings } from '../project/own-files.js';
import type { SourceTree } from '../scope/source-tree.js';

async function parsedOr<T>(none: T, text: string | undefined, parse: (bytes: Uint8Array) => Promise<T>): Promise<T> {
  return text === undefined ? none : parse(Buffer.from(text)).catch(() => none);
}

export function settingsIn(tree: SourceTree, root: string): Promise<Settings> {
  return parsedOr({}, tree.readText(path.join(root, SETTINGS_FILE)), parseSettings);
}

export function baselineIn(tree: SourceTree, root: string): Promise<BaselineEntry[]> {
  return parsedOr([], tree.readText(path.join(root, BASELINE_FILE)), parseBaseline);
}
