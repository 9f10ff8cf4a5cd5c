import fs from 'node:fs';
import path from 'node:path';
import { LeafproofError } from '../model/errors.js';
import { isOlderThan } from '../model/versions.js';
import type { ProcessOptions } from './process/run.js';

export interface ConfigLocation {
  dir: string;
  /** The name inside `dir`. Null if there is no config and Playwright uses its defaults. */
  file: string | null;
}

const CONFIG_NAMES = ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs'].map((extension) => `playwright.config.${extension}`);
const OLDEST_MINOR = 56;

/** Finds the config as Playwright does: `named` is a file or a folder. */
export function locateConfig(cwd: string, named = '.'): ConfigLocation {
  const target = path.resolve(cwd, named);
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  if (!stats) throw new LeafproofError('config', `The Playwright config ${named} does not exist.`);
  if (!stats.isDirectory()) return { dir: fs.realpathSync(path.dirname(target)), file: path.basename(target) };
  const file = CONFIG_NAMES.find((name) => fs.existsSync(path.join(target, name))) ?? null;
  return { dir: fs.realpathSync(target), file };
}

export function configPath({ dir, file }: ConfigLocation): string {
  return path.join(dir, file ?? '');
}

export function requireSupported(version: string): void {
  if (isOlderThan(version, OLDEST_MINOR))
    throw new LeafproofError(
      'playwright',
      `leafproof needs Playwright 1.${OLDEST_MINOR} or newer; this is ${version}.`,
    );
}

/** Where and how Playwright loads a config. */
export interface ListingOptions extends Pick<ProcessOptions, 'cwd' | 'env' | 'signal'> {
  config: ConfigLocation;
}
