import fs from 'node:fs';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { verify as verifyProject } from '../../src/checks/verify.js';
import { config, IMPORT, Project, rows } from '../support/project.js';

const SUITE = {
  'playwright.config.ts': config(
    "repeatEach: 2, fullyParallel: true, workers: 1, use: { httpCredentials: { username: 'u', password: 'hunter2-secret' } }, projects: [{ name: 'a' }, { name: 'b' }]",
  ),
  'tests/shared.ts': `${IMPORT}export const shared = () => test('shared', () => expect(Math.sign(process.pid)).toBe(1));\n`,
  'tests/a.spec.ts': `${IMPORT}import { shared } from './shared';
test.describe('group', () => test.describe(() => {
  test('own', () => expect(process.env.BREAK ? 'hunter2' + '-secret' : 1).toBe(1));
}));
shared();\n`,
};

const report = (project, name, args: string[] = [], env = {}) =>
  project.playwright(['--reporter=json,blob', ...args], {
    PLAYWRIGHT_JSON_OUTPUT_FILE: project.path(`json/${name}.json`),
    PLAYWRIGHT_BLOB_OUTPUT_FILE: project.path(`blob/${name}.zip`),
    PWTEST_BLOB_DO_NOT_REMOVE: '1',
    ...env,
  });
const verify = (project, ...evidence) => verifyProject({ projectRoot: project.root, evidence });
const verifyRed = (project, ...evidence) => verifyProject({ projectRoot: project.root, evidence, mode: 'red' });
const kinds = (verdict) => [...new Set(verdict.findings.map(({ kind }) => kind))].sort();
const titles = (items) => items.map(({ titlePath }) => titlePath.at(-1)).sort();

describe.concurrent("other reporters' evidence", { timeout: 180_000 }, () => {
  test('shards from another checkout add up, and a missing or repeated one does not', async ({ onTestFinished }) => {
    const [ci, here] = [new Project(SUITE, onTestFinished), new Project(SUITE, onTestFinished)];
    for (const shard of [1, 2, 3]) await report(ci, shard, [`--shard=${shard}/3`]);
    for (const format of ['json', 'blob']) {
      const whole = await verify(here, ci.path(format));
      expect(whole).toMatchObject({ outcome: 'pass', findings: [], counts: { proven: 2, executions: 8 } });
      expect(whole.notes.join()).toContain('no source hashes');
    }
    expect(fs.readdirSync(ci.path('blob'))).toEqual(['1.zip', '2.zip', '3.zip']);

    await report(ci, 'again', ['--shard=1/3']);
    ci.remove('json/2.json');
    ci.remove('blob/2.zip');
    for (const format of ['json', 'blob']) {
      const partial = await verify(here, ci.path(format));
      expect(kinds(partial)).toEqual(['not-run']);
      expect(partial.findings[0].cause).toBe('there is no evidence from shard 2/3');
    }
  });

  test('two runs of one repetition are not two repetitions', async ({ onTestFinished }) => {
    const project = new Project(SUITE, onTestFinished);
    for (const name of ['first', 'second']) await report(project, name, ['--repeat-each=1']);
    expect(rows(await verify(project, 'json'))).toEqual(['not-run tests/a.spec.ts', 'not-run tests/a.spec.ts']);
  });

  test('a failed run fails, without the secrets of its config', async ({ onTestFinished }) => {
    const project = new Project(SUITE, onTestFinished);
    await report(project, 'run', ['--project=a', '--repeat-each=1'], { BREAK: '1' });
    const namesSecrets = project.read('json/run.json').includes('filteredProjects');
    for (const format of namesSecrets ? ['json', 'blob'] : ['blob']) {
      const verdict = await verify(project, format);
      expect(verdict.failure).toBe('tests-failed');
      expect(verdict.findings[0].detail).toContain('Received: "[password]"');
    }
  });

  test('a JSON report must be whole, and of this config', async ({ onTestFinished }) => {
    const project = new Project(SUITE, onTestFinished);
    await report(project, 'run');
    await report(project, 'list', ['--list']);
    const text = project.read('json/run.json');
    const onWindows = text.replaceAll(`${project.root}/`, 'C:\\\\ci\\\\').replaceAll('\n', '\r\n');
    project.write({ 'windows.txt': `\uFEFF${onWindows}` });
    fs.symlinkSync('windows.txt', project.path('link'));
    expect(await verify(project, 'windows.txt', 'link')).toMatchObject({ outcome: 'pass', counts: { executions: 8 } });

    const edits = {
      stats: (data) => data.stats.expected++,
      status: (data) => Object.assign(data.suites[0].specs[0].tests[0].results[0], { status: 'failed' }),
      shape: (data) => Object.assign(data.suites[0], { specs: [null] }),
      foreign: (data) => Object.assign(data.config, { configFile: '/ci/smoke.config.ts' }),
      snapshots: (data) => Object.assign(data.config, { updateSnapshots: 'all' }),
      error: (data) => data.errors.push({ message: 'teardown failed' }),
      moved: (data) => data.suites[0].specs[0].line++,
    };
    for (const [name, edit] of Object.entries(edits)) {
      const data = JSON.parse(text);
      edit(data);
      project.write({ [`edited/${name}.json`]: JSON.stringify(data) });
    }
    expect(rows(await verify(project, 'edited', 'json/list.json'))).toEqual([
      'foreign-evidence playwright.config.ts',
      'run-error playwright.config.ts',
      'snapshots-not-compared playwright.config.ts',
      'unexplained-result tests/a.spec.ts',
      ...['edited/shape', 'edited/stats', 'edited/status', 'json/list'].map(
        (name) => `unreadable-evidence ${name}.json`,
      ),
    ]);
  });

  test('an unsupported format is named', async ({ onTestFinished }) => {
    const project = new Project(SUITE, onTestFinished);
    project.write({ a: '<?xml version="1.0"?>\n<testsuites/>', b: '\n<!DOCTYPE html>', c: 'null', d: 'PK\x03\x04' });
    fs.writeFileSync(project.path('e'), zipSync({ 'trace.network': new Uint8Array() }));
    const verdict = await verify(project, ...'abcde');
    expect(verdict).toMatchObject({ outcome: 'failed', failure: 'could-not-measure' });
    expect(verdict.findings.slice(0, 5).map(({ cause }) => cause)).toEqual(
      [/JUnit XML/, /HTML/, /unknown format/, /truncated zip/, /no blob report/].map((name) =>
        expect.stringMatching(name),
      ),
    );
  });

  test("leafproof's own evidence cannot pass for an imported report", async ({ onTestFinished }) => {
    const project = new Project(SUITE, onTestFinished);
    await project.record(['--reporter=blob'], { LEAFPROOF_HANDOFF: project.path('own.json') });
    const stripped = { ...JSON.parse(project.read('own.json')), sources: {}, importedFrom: 'playwright-json' };
    project.write({ 'own.json': JSON.stringify(stripped) });
    expect(kinds(await verify(project, 'own.json'))).toContain('stale-source');

    project.remove('leafproof-report');
    const cli = project.path('node_modules/@playwright/test/cli.js');
    const merged = await project.node([cli, 'merge-reports', '--reporter=leafproof/reporter', 'blob-report']);
    expect(merged.stderr).toContain('merge-reports records no evidence');
    expect(fs.existsSync(project.path('leafproof-report'))).toBe(false);
  });

  test('red: only an assertion in the source counts', async ({ onTestFinished }) => {
    const spec = `import { test, expect, expect as check } from '@playwright/test';
import assert, { equal } from 'node:assert';
import { charge, one } from '../src/charge';
import { expectOne } from './helpers';
test.skip('red matcher', () => expect(one(), 'why').not.toBe(1));
test.skip('red alias', () => { check.soft(one()).toBe(2); check(one()).toBe(3); });
test.skip('red poll', async () => { await expect.poll(() => one(), { timeout: 500 }).toBe(2); });
test.skip('red helper', () => expectOne(one() + 1));
test.skip('red assert', () => assert(!one()));
test.skip('red named assert', () => equal(one(), 2));
test.skip('red rejects', async () => { await assert.rejects(async () => one()); });
test.skip('imitation', () => { throw new Error('expect(received).toBe(expected)'); });
test.skip('assert imitation', () => { throw new assert.AssertionError({ message: 'no' }); });
test.skip('precondition', () => charge(-1));
test.skip('library', () => { const expectedKey = () => crypto.subtle; return expectedKey().digest('none', Buffer.of()); });
test.skip('misuse', () => expect(1).toHaveLength(1));
test.skip('toPass', () => expect(() => { throw new Error('boom'); }).toPass({ timeout: 50 }));
test.skip('red boxed', () => test.step('s', () => expectOne(one() + 1), { box: true }));
test.skip('boxed imitation', () => test.step('s', () => { throw new Error('expect(received).toBe(expected)'); }, { box: true }));
const later = async () => { await new Promise(setImmediate); expectOne(one() + 1); };
test.skip('red awaited', async () => { await later(); });
test.describe('unawaited', () => {
  test.beforeEach(() => later());
  test.skip('hook that left the stack', () => {});
});
test.describe('hooked', () => {
  test.beforeEach(() => expectOne(one() + 1));
  test.skip('hook', () => {});
});\n`;
    const files = {
      'playwright.config.ts': config(),
      'src/charge.ts':
        "import assert from 'node:assert';\nexport const charge = (sum) => assert.ok(sum > 0);\nexport const one = () => 1;\n",
      'tests/helpers.ts': `${IMPORT}export function expectOne(value) {\n  expect(value).toBe(1);\n}\n`,
    };
    const here = new Project({ ...files, 'tests/a.spec.ts': spec }, onTestFinished);
    const copy = new Project({ ...files, 'tests/a.spec.ts': spec.replaceAll('test.skip(', 'test(') }, onTestFinished);
    await report(copy, 'run');
    for (const format of ['json', 'blob']) {
      const verdict = await verifyRed(here, copy.path(format));
      expect(kinds(verdict)).toEqual(['wrong-failure']);
      expect(titles(verdict.findings)).toEqual([
        'assert imitation',
        'boxed imitation',
        'hook',
        'hook that left the stack',
        'imitation',
        'library',
        'misuse',
        'precondition',
        'toPass',
      ]);
      expect(verdict.counts.proven).toBe(9);
    }
  });

  test('a tea-atdd-red-check report is judged by title and message', async ({ onTestFinished }) => {
    const project = new Project(
      {
        'playwright.config.ts': config(),
        'tests/a.spec.ts': `${IMPORT}test.describe('cart', () => test.skip('adds', () => expect(1).toBe(2)));\n`,
      },
      onTestFinished,
    );
    const message = 'Error: expect(received).toBe(expected) // Object.is equality\n\nExpected: 2\nReceived: 1';
    const result = { title: 'adds', status: 'failed', message };
    const tea = (name, file = {}, productionFilesTouched: string[] = []) => {
      const files = [{ file: 'tests/a.spec.ts', hadSkipCall: true, loadError: null, tests: [result], ...file }];
      project.write({
        [name]: JSON.stringify({ schemaVersion: 1, projectRoot: '/copy', productionFilesTouched, files }),
      });
      return name;
    };
    const red = await verifyRed(project, tea('red'));
    expect(red.outcome).toBe('red-verified');
    expect(red.notes.join()).toContain('judged by its message');
    expect((await verify(project, 'red')).findings[0].cause).toContain('only with --mode red');

    const rejected = await verifyRed(
      project,
      tea('thrown', { tests: [{ ...result, message: 'Error: expected a cart' }] }),
      tea('twice', { tests: [result, result] }),
      tea('unloaded', { loadError: 'SyntaxError', tests: [] }),
      tea('touched', {}, ['src/cart.ts']),
    );
    expect(rows(rejected)).toEqual([
      'run-error playwright.config.ts',
      'run-error tests/a.spec.ts',
      'unreadable-evidence twice',
      'wrong-failure tests/a.spec.ts',
    ]);

    project.write({ 'tests/a.spec.ts': `${project.read('tests/a.spec.ts')}test.skip('adds', () => {});\n` });
    expect((await verifyRed(project, 'red')).findings[0].cause).toContain('not unique');
  });
});
