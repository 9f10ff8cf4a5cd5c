import fs from 'node:fs';
import path from 'node:path';
import { LeafproofError } from '../model/errors.js';
import { ancestors } from '../model/paths.js';
import { isOlderThan } from '../model/versions.js';
import { ownFile } from './own-file.js';
import { withGuard } from './process/guard.js';
import { type ProcessOptions, type ProcessResult, runProcess } from './process/run.js';
import { withTemporaryFolder } from './temporary.js';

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

/** The CLI that the project's own files resolve: with a second instance, Playwright refuses every test(). */
function findCli(folder: string): string {
  for (const name of ['@playwright/test', 'playwright']) {
    for (const parent of ancestors(folder)) {
      const manifest = path.join(parent, 'node_modules', name, 'package.json');
      if (!fs.existsSync(manifest)) continue;
      requireSupported(JSON.parse(fs.readFileSync(manifest, 'utf8')).version);
      return path.join(path.dirname(manifest), 'cli.js');
    }
  }
  throw new LeafproofError(
    'playwright',
    `Playwright is not installed for ${folder}. Run: npm install -D @playwright/test`,
  );
}

export interface PlaywrightOptions extends ProcessOptions {
  config: ConfigLocation;
  /** Which of leafproof's reporters to add to those that the config or the arguments name. */
  reporter: 'reporter' | 'listing-reporter';
}

/** Windows allows 32,767 characters in a command line, and other systems a megabyte or two. */
const MAX_COMMAND_LENGTH = 30_000;

/** Runs a Node script. Arguments that a command line could not hold reach it through a file. */
function runScript(script: string, args: string[], options: ProcessOptions): Promise<ProcessResult> {
  const words = JSON.stringify([script, ...args]);
  if (words.length <= MAX_COMMAND_LENGTH) return runProcess(process.execPath, [script, ...args], options);
  return withTemporaryFolder((folder) => {
    const launcher = path.join(folder, 'launch.cjs');
    fs.writeFileSync(launcher, `process.argv = [process.execPath, ...${words}];\nrequire(process.argv[1]);\n`);
    return runProcess(process.execPath, [launcher], options);
  });
}

async function playwright(args: string[], options: PlaywrightOptions): Promise<ProcessResult> {
  const { config, reporter } = options;
  // Unlike --add-reporter, this variable exists in every supported version and leaves that flag to the user.
  const env = { ...(options.env ?? process.env), PW_TEST_REPORTER: ownFile(`dist/${reporter}.cjs`) };
  const cli = findCli(config.dir);
  return withGuard(async (guard) => {
    let result: ProcessResult | undefined;
    try {
      result = await runScript(cli, args, { ...options, env: { ...env, ...guard.env } });
      return result;
    } finally {
      // A signal can end Playwright before it has stopped its servers and browsers. A whole run may mean to leave one.
      if (typeof result?.code !== 'number') await guard.endAll();
    }
  });
}

export function playwrightTest(args: string[], options: PlaywrightOptions): Promise<ProcessResult> {
  return playwright(['test', `--config=${configPath(options.config)}`, ...args], options);
}

/** Replays the blob reports in `folder`, and unpacks them there. The config moves their paths to this checkout. */
export function mergeReports(folder: string, options: PlaywrightOptions): Promise<ProcessResult> {
  return playwright(['merge-reports', `--config=${configPath(options.config)}`, '--reporter=null', folder], options);
}
