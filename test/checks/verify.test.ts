import { expect, it } from 'vitest';
import { readEvidence, verify } from '../../src/checks/verify.js';
import { reconcile } from '../../src/reconcile/reconcile.js';
import { IMPORT, passing, runOf, summary } from '../reconcile/runs.js';
import { inventoryOf } from '../support/memory.js';
import { Project } from '../support/project.js';

const FILES = { 'playwright.config.ts': 'export default {};', 'tests/a.spec.ts': IMPORT + passing('adds') };
const failedTest = { kind: 'test-failed', file: 'tests/a.spec.ts', titlePath: ['adds'] };

it.for([
  [{ config: 'other.ts' }, {}, /other.ts does not exist/],
  [{ paths: ['tests/typo'] }, {}, /tests\/typo does not exist/],
  [{ lane: 'constructor' }, { 'leafproof.config.json': '{ "lanes": { "pr": {} } }' }, /There are: "pr"/],
  [{}, { 'leafproof.config.json': '{ "severity": { "not-run": "off" } }' }, /cannot be turned down/],
  [{}, { 'leafproof.config.json': '\uFEFF{ "severities": {} }\r\n' }, /severities/],
  [{}, { 'leafproof.baseline.json': JSON.stringify({ version: 1, accepted: [failedTest] }) }, /accepted.0.kind/],
])('refuses %j with %j', async ([options, files, message], { onTestFinished }) => {
  const { root } = new Project({ ...FILES, ...files }, onTestFinished);
  await expect(verify({ projectRoot: root, ...options })).rejects.toMatchObject({
    code: expect.stringMatching(/^(usage|config)$/),
    message: expect.stringMatching(message),
  });
});

it('fails on missing and truncated evidence', async ({ onTestFinished }) => {
  const inventory = await inventoryOf(FILES);
  const text = JSON.stringify(runOf(inventory));
  const { root } = new Project({ ...FILES, 'whole.json': text, 'cut.json': text.slice(0, 200) }, onTestFinished);
  const judged = async (evidence?) =>
    summary(reconcile(inventory, await readEvidence({ projectRoot: root, evidence })));
  expect(await judged()).toEqual(['no-evidence playwright.config.ts', 'not-run adds']);
  expect(await judged(['whole.json'])).toEqual([]);
  expect(await judged(['whole.json', 'cut.json', 'lost'])).toEqual([
    'unreadable-evidence cut.json',
    'unreadable-evidence lost',
  ]);
});

it.for([
  ['assert.ok(total);', []],
  ['imitateAssert();', ['wrong-failure adds']],
])('lets reconcile tell whether %s is a real assertion', async ([statement, findings], { onTestFinished }) => {
  const spec = `${IMPORT}import assert from 'node:assert';\ntest('adds', () => {\nassert.ok(1);\n${statement}\n});`;
  const files = { ...FILES, 'tests/a.spec.ts': spec };
  const inventory = await inventoryOf(files, { checks: true });
  const run = runOf(inventory, () => 'failed');
  const at = { file: 'tests/a.spec.ts', line: 5, column: 8 };
  run.executions[0].attempts[0].failures = [{ cause: 'node-assert', message: 'falsy', at }];
  const { root } = new Project({ ...files, 'run.json': JSON.stringify(run) }, onTestFinished);
  const evidence = await readEvidence({ projectRoot: root, evidence: ['run.json'] });
  expect(summary(reconcile(inventory, evidence, { mode: 'red' }))).toEqual(findings);
});
