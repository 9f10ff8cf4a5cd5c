import fs from 'node:fs';
import path from 'node:path';
import { ownFile } from '../host/own-file.js';
import { type ConfigLocation, configPath, supportedCli } from '../host/playwright.js';
import { withGuard } from '../host/process/guard.js';
import { type ProcessOptions, type ProcessResult, runProcess } from '../host/process/run.js';
import { withTemporaryFolder } from '../host/temporary.js';
import { LeafproofError } from '../model/errors.js';
import { ancestors } from '../model/paths.js';

function findCli(folder: string): string {
  const cli = supportedCli(folder);
  if (cli) return cli;
  const remedy = ancestors(folder).some((parent) => fs.existsSync(path.join(parent, '.pnp.cjs')))
    ? "Under Yarn Plug'n'Play, run `yarn leafproof`. A check that works in a copy needs `nodeLinker: node-modules`."
    : 'Run: npm install -D @playwright/test';
  throw new LeafproofError('playwright', `Playwright is not installed for ${folder}. ${remedy}`);
}

interface PlaywrightOptions extends ProcessOptions {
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
    const file = path.join(folder, 'arguments.json');
    fs.writeFileSync(file, words);
    return runProcess(process.execPath, [ownFile('dist/inside/launcher.cjs'), file], options);
  });
}

async function playwright(command: string, args: string[], options: PlaywrightOptions): Promise<ProcessResult> {
  const { config, reporter } = options;
  // Unlike --add-reporter, this variable exists in every supported version and leaves that flag to the user.
  const env = { ...(options.env ?? process.env), PW_TEST_REPORTER: ownFile(`dist/${reporter}.cjs`) };
  const cli = findCli(config.dir);
  const words = [command, `--config=${configPath(config)}`, ...args];
  return withGuard(async (guard) => {
    let result: ProcessResult | undefined;
    try {
      result = await runScript(cli, words, { ...options, env: { ...env, ...guard.env } });
      return result;
    } finally {
      // A signal can end Playwright before it has stopped its servers and browsers. A whole run may mean to leave one.
      if (typeof result?.code !== 'number') await guard.endAll();
    }
  });
}

export function playwrightTest(args: string[], options: PlaywrightOptions): Promise<ProcessResult> {
  return playwright('test', args, options);
}

/** Replays the blob reports in `folder`, and unpacks them there. The config moves their paths to this checkout. */
export function mergeReports(folder: string, options: PlaywrightOptions): Promise<ProcessResult> {
  return playwright('merge-reports', ['--reporter=null', folder], options);
}
