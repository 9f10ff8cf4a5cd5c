// Runs the built commands on Windows Node, under wine, with no browser.
// It takes wine from PATH. WINDOWS_NODE names a folder with node.exe; without it, micromamba installs one.
import assert from 'node:assert/strict';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { checkout, commitAll, write } from '../install/shell.mjs';
import { installPlaywright } from '../versions/tools.mjs';
import { onDriveZ, ownScript, withWine } from './wine.mjs';

const { values } = parseArgs({
  options: { playwright: { type: 'string', multiple: true, default: ['1.60', 'latest'] } },
});

const spec = (line) =>
  `import { expect, test } from '@playwright/test';\r\nimport { total } from '../../src/cart';\r\n${line}\r\n`;
const CART = 'tests/shop/cart.spec.ts';
const FILES = {
  '.gitignore': 'leafproof-report\ntest-results\n',
  'package.json': { private: true },
  'playwright.config.ts': "export default { testDir: 'tests', workers: 1 };\n",
  'src/cart.ts': 'export const total = (prices: number[]) => prices.reduce((sum, price) => sum + price, 0);\n',
  [CART]: spec("test('adds', () => { expect(total([1, 2])).toBe(3); });"),
};
const PARKED = { [CART]: spec("test.skip('adds', () => { expect(total([1, 2])).toBe(3); });") };
const SCAFFOLD = { [CART]: spec("test.skip('adds tax', () => { expect(total([10])).toBe(12); });") };

/** `gives` is the outcome and the findings, or the tests that `scope` lists. */
const IN_REPOSITORY = [
  { name: 'scope', args: ['scope'], code: 0, gives: [`${CART} adds`] },
  { name: 'run', args: ['run'], code: 0, gives: ['pass'] },
  { name: 'verify', args: ['verify'], code: 0, gives: ['pass'] },
  { name: 'diff', files: PARKED, args: ['diff', '--since=HEAD'], code: 1, gives: ['failed', 'newly-skipped'] },
];
/** The copy of a repository holds Windows paths, which this machine's git cannot follow. */
const WITHOUT_GIT = [
  { name: 'red, failing scaffold', files: SCAFFOLD, args: ['red'], code: 0, gives: ['red-verified'] },
  { name: 'red, passing scaffold', files: PARKED, args: ['red'], code: 1, gives: ['failed', 'not-red'] },
];

function summaryOf(stdout) {
  const { leaves, outcome, findings } = JSON.parse(stdout);
  if (outcome) return [outcome, ...findings.map(({ kind }) => kind)];
  return leaves.map(({ file, titlePath }) => `${file} ${titlePath}`);
}

function report(name, { stdout, stderr }, check) {
  try {
    check();
    console.log(`ok      ${name}`);
  } catch (error) {
    console.log(`FAILED  ${name}\n${error.message}\n${stdout}${stderr}`);
    process.exitCode = 1;
  }
}

async function checkCommands({ version, modules }, { driveC, run }) {
  const cwd = path.join(driveC, `my shop ${version}`);
  // Wine 8 cannot make the junctions that link node_modules into a copy, so Playwright lies outside the project.
  const env = { NODE_PATH: onDriveZ(modules) };
  const cli = onDriveZ(path.join(checkout, 'dist/cli.js'));
  async function take({ name, files = {}, args, code, gives }) {
    write(cwd, files);
    const result = await run(['node.exe', cli, ...args, '--format=json'], { cwd, env });
    report(`Playwright ${version}: ${name}`, result, () =>
      assert.deepEqual([result.code, summaryOf(result.stdout)], [code, gives]),
    );
  }
  write(cwd, FILES);
  for (const step of WITHOUT_GIT) await take(step);
  write(cwd, FILES);
  await commitAll(cwd);
  for (const step of IN_REPOSITORY) await take(step);
}

async function checkShim({ driveC, run }) {
  const cwd = path.join(driveC, 'tools');
  write(cwd, { shim: '#!/bin/sh\n', 'shim.cmd': '@echo got %*\r\n' });
  const result = await run(['node.exe', ownScript('start-shim.mjs')], { cwd });
  report('an agent that is a .cmd shim', result, () => {
    const { stdout, failure } = JSON.parse(result.stdout);
    assert.deepEqual([stdout.trim(), failure], ['got "two words"', undefined]);
  });
}

const playwrights = values.playwright.map(installPlaywright);
await withWine(async (wine) => {
  const { stdout } = await wine.run([
    'node.exe',
    '--print',
    "[process.version, process.platform, os.tmpdir()].join(' ')",
  ]);
  console.log(`Node, platform and TEMP: ${stdout.trim()}`);
  for (const playwright of playwrights) await checkCommands(playwright, wine);
  await checkShim(wine);
});
