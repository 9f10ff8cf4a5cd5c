// Installs leafproof into projects outside the checkout, and uses it there. docs/contributing/checks.md has the arguments.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { lintPackage, makeGitUrl, makeTarball } from './package.mjs';
import { installProject } from './projects.mjs';
import { checkout, run } from './shell.mjs';
import {
  meetRefusal,
  useAutomate,
  useFromWorkspaceRoot,
  useLibrary,
  useRed,
  useReporter,
  useRun,
  useScope,
} from './uses.mjs';

const COMMANDS = [useReporter, useRun, useRed, useAutomate];
const SETUPS = [
  ...['npm', 'pnpm'].flatMap((manager) => [
    ...['tarball', 'git'].flatMap((source) =>
      ['commonjs', 'module'].map((type) => ({
        name: `${manager}-${source}-${type}`,
        ...{ manager, source, type, uses: [...COMMANDS, useLibrary] },
      })),
    ),
    { name: `${manager}-workspace`, manager, isWorkspace: true, uses: [...COMMANDS, useFromWorkspaceRoot] },
    // Not the newest, so that a second Playwright, installed as a peer, would break the run.
    { name: `${manager}-only-playwright`, manager, playwright: { playwright: '1.62.1' }, uses: COMMANDS },
  ]),
  { name: 'yarn-pnp', manager: 'yarn', uses: [useScope, useReporter, useRun] },
  { name: 'yarn-workspace', manager: 'yarn', isWorkspace: true, type: 'module', uses: [useScope, useRun] },
  // npm itself refuses to install beside this version.
  { name: 'pnpm-old-playwright', manager: 'pnpm', playwright: { '@playwright/test': '1.55.1' }, uses: [meetRefusal] },
];

const { values, positionals: prefixes } = parseArgs({
  allowPositionals: true,
  options: { built: { type: 'boolean' } },
});
const unknown = prefixes.find((prefix) => !SETUPS.some(({ name }) => name.startsWith(prefix)));
if (unknown) {
  console.error(`No setup starts with ${unknown}. They are: ${SETUPS.map(({ name }) => name).join(', ')}`);
  process.exit(2);
}
const setups = SETUPS.filter(({ name }) => prefixes.length === 0 || prefixes.some((prefix) => name.startsWith(prefix)));

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'leafproof-install-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

async function check(name, work) {
  const started = Date.now();
  try {
    await work();
    console.log(`ok      ${name} (${Math.round((Date.now() - started) / 1000)} s)`);
  } catch (error) {
    console.log(`FAILED  ${name}\n${error.stack}\n`);
    process.exitCode = 1;
  }
}

if (!values.built) await run(checkout, ['npm', 'run', 'build']);
const tarball = await makeTarball(scratch);
const gitUrl = setups.some(({ source }) => source === 'git') && (await makeGitUrl(scratch));

async function checkSetup(setup) {
  const project = await installProject(
    path.join(scratch, setup.name),
    setup.source === 'git' ? gitUrl : tarball,
    setup,
  );
  for (const use of setup.uses) await use(project);
}

// Each lane takes the next setup from one iterator.
const waiting = setups.values();
async function lane() {
  for (const setup of waiting) await check(setup.name, () => checkSetup(setup));
}
await Promise.all([lane(), lane(), check('publint, attw and the lock file', () => lintPackage(tarball))]);
