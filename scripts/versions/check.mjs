// Runs the tests on other versions of Playwright and Node. docs/contributing/checks.md has the arguments.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { installNode, installPlaywright } from './tools.mjs';

/** Each Playwright, with the Node on which it runs all the tests. */
const FULL_RUN_ON = { 1.56: '20', 1.62: '22', 1.64: '24', latest: '20' };
const NODES = ['20', '22', '24'];
/** These depend on how Playwright loads TypeScript and ESM, which differs by Node, so they run on every pair. */
const QUICK = [
  'test/scope/interpreter/positions.e2e.test.ts',
  'test/scope/scope-property.e2e.test.ts',
  'test/checks/module-formats.e2e.test.ts',
];

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const { values, positionals: named } = parseArgs({
  allowPositionals: true,
  options: {
    playwright: { type: 'string', multiple: true, default: Object.keys(FULL_RUN_ON) },
    node: { type: 'string', multiple: true, default: NODES },
    quick: { type: 'boolean' },
  },
});

function testsFor(playwright, node) {
  if (named.length > 0) return ['named', named];
  return FULL_RUN_ON[playwright] === node && !values.quick ? ['all', []] : ['quick', QUICK];
}

function runTests(playwright, node, files, folder) {
  const [report, log] = ['report.json', 'versions.log'].map((name) => path.join(folder, name));
  fs.writeFileSync(log, '');
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--project=unit', '--project=e2e'];
  const { status } = spawnSync(node.program, [...vitest, ...reporters, ...files], {
    cwd: checkout,
    stdio: 'inherit',
    env: {
      ...process.env,
      PATH: [path.dirname(node.program), process.env.PATH].join(path.delimiter),
      NODE_OPTIONS: `--require ${JSON.stringify(fileURLToPath(new URL('probe.cjs', import.meta.url)))}`,
      LEAFPROOF_TEST_PLAYWRIGHT: playwright.modules,
      LEAFPROOF_TEST_VERSIONS_LOG: log,
    },
  });
  const counts = fs.existsSync(report) ? JSON.parse(fs.readFileSync(report, 'utf8')) : {};
  return { status, counts, processes: fs.readFileSync(log, 'utf8').split('\n').filter(Boolean) };
}

function checkPair(playwright, node, [tests, files]) {
  console.log(`\nPlaywright ${playwright.version} on Node ${node.version}: ${tests} tests`);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'leafproof-versions-'));
  const started = Date.now();
  const { status, counts, processes } = runTests(playwright, node, files, folder);
  fs.rmSync(folder, { recursive: true });
  const seen = [...new Set(processes)].join(', ');
  const asSelected = seen === `${playwright.version} ${node.version}`;
  return {
    Playwright: playwright.version,
    Node: node.version,
    tests,
    passed: counts.numPassedTests,
    failed: counts.numFailedTests,
    skipped: counts.numPendingTests,
    'seen inside': `${seen || 'nothing'} (${processes.length} processes)`,
    seconds: Math.round((Date.now() - started) / 1000),
    result: status !== 0 ? 'FAILED' : asSelected ? 'ok' : 'NOT AS SELECTED',
  };
}

// Everything is installed first, so that a missing tool does not end the run halfway.
const playwrights = new Map(values.playwright.map((wanted) => [wanted, installPlaywright(wanted)]));
const nodes = new Map(values.node.map((major) => [major, installNode(major)]));
const rows = [];
for (const [wanted, playwright] of playwrights)
  for (const [major, node] of nodes) rows.push(checkPair(playwright, node, testsFor(wanted, major)));
console.table(rows);
process.exitCode = rows.every(({ result }) => result === 'ok') ? 0 : 1;
