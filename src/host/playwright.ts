import fs from 'node:fs';
import { createRequire } from 'node:module';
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
  if (!stats.isDirectory()) return { dir: fs.realpathSync.native(path.dirname(target)), file: path.basename(target) };
  const file = CONFIG_NAMES.find((name) => fs.existsSync(path.join(target, name))) ?? null;
  return { dir: fs.realpathSync.native(target), file };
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

/** Where code in `folder` finds `name`, in node_modules or through Yarn Plug'n'Play. */
export function resolveFrom(folder: string, name: string): string | undefined {
  try {
    return createRequire(path.join(folder, 'package.json')).resolve(name);
  } catch {
    return undefined;
  }
}

/** The CLI that the project's own files resolve: with a second instance, Playwright refuses every test(). */
export function supportedCli(folder: string): string | undefined {
  const manifest =
    resolveFrom(folder, '@playwright/test/package.json') ?? resolveFrom(folder, 'playwright/package.json');
  if (!manifest) return undefined;
  requireSupported(JSON.parse(fs.readFileSync(manifest, 'utf8')).version);
  return path.join(path.dirname(manifest), 'cli.js');
}

/** Where and how Playwright loads a config. */
export interface ListingOptions extends Pick<ProcessOptions, 'cwd' | 'env' | 'signal'> {
  config: ConfigLocation;
}
