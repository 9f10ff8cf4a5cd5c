import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { describe, expect, test, vi } from 'vitest';
import { config, IMPORT, leafproofCli, Project, rows } from '../support/project.js';

const RED = '() => { expect(Math.sign(process.pid)).toBe(2); }';
const redTitles = (verdict) => verdict.scaffolds.map(({ titlePath }) => titlePath.join(' › ')).sort();
const findingsByTitle = (verdict) =>
  Object.fromEntries(verdict.findings.map((finding) => [finding.titlePath?.at(-1) ?? finding.file, finding]));
/** A function that leaves `text`, an expression, in the file that RAN_LOG names. */
const logs = (text: string) =>
  `async () => { (await import('node:fs')).appendFileSync(process.env.RAN_LOG, ${text}); }`;
const loud = (name: string) => logs(`'${name}'`);
const logOf = (project) => project.path('node_modules/ran.log');
const ran = (project) => (fs.existsSync(logOf(project)) ? fs.readFileSync(logOf(project), 'utf8') : '');

describe.concurrent('red', () => {
  test.for([
    ['CommonJS', '{}'],
    ['ES modules', '{ "type": "module" }'],
  ])('activates every form of skip, and runs nothing else: %s', async ([, manifest], { onTestFinished }) => {
    const files = {
      'package.json': manifest,
      'playwright.config.ts': config(
        "forbidOnly: true, shard: { current: 1, total: 2 }, retries: 2, maxFailures: 1, reporter: './report.ts'",
      ),
      'report.ts': "throw new Error('loaded');",
      'tests/kit.ts': `${IMPORT}
        export const todo = test.fixme;
        export function contract(body) { test('contract', body); }
        export function later(title) { test.skip(title, ${RED}); }`,
      'tests/(a)/forms.spec.ts': `\uFEFF${IMPORT}import { contract, later, todo } from '../kit';
        const it = test.skip;
        test.skip('plain', ${RED}); test.fixme('a › (b) [c]', { tag: '@x' }, ${RED});
        it('alias', ${RED});
        const { skip, describe: { fixme: pending } } = test.extend({});
        skip('destructured', ${RED}); pending('renamed', () => { test('t', ${RED}); });
        todo('imported alias', ${RED});
        later('helper');
        (test.extend({}) as any)
          // parked
          ['skip']('split', ${RED});
        for (const todo of [true, false]) (todo ? test.skip : test)('row ' + todo, todo ? ${RED} : ${loud('row')});
        test.describe.skip('group', { tag: '@y' }, () => { test.only('focused', ${RED}); contract(${RED}); });
        test.describe('live', () => { contract(${loud('contract')}); });
        test.describe('modifier', () => { test('before', ${RED}); test.fixme(true, 'later'); });
        test.only('not plain', ${loud('only')});`.replaceAll('\n', '\r\n'),
      'tests/whole.spec.ts': `${IMPORT}test.skip();\ntest('file', ${RED}); // no newline`,
      'tests/other.spec.ts': `${IMPORT}import './absent';\ntest('other', () => {});`,
    };
    const project = new Project(files, onTestFinished);
    await project.commit();
    const verdict = await project.json(['red'], { RAN_LOG: logOf(project) });
    expect(verdict.findings).toEqual([]);
    expect([verdict.code, verdict.outcome]).toEqual([0, 'red-verified']);
    expect(redTitles(verdict)).toEqual([
      ...[
        'a › (b) [c]',
        'alias',
        'destructured',
        'file',
        'group › contract',
        'group › focused',
        'helper',
        'imported alias',
      ],
      ...['modifier › before', 'plain', 'renamed › t', 'row true', 'split'],
    ]);
    expect(ran(project)).toBe('');
    expect(await project.git('status', '--porcelain')).toBe('');
  });

  test('leaves conditional skips and marks in force, and refuses what it cannot edit', async ({ onTestFinished }) => {
    const project = new Project(
      {
        'tests/a.spec.ts': `${IMPORT}const { skip } = { ...test };
          skip('spread', ${RED});
          test.skip('in body', () => { test.skip(); expect(Math.sign(process.pid)).toBe(2); });
          test.describe('group', () => { test.skip(!process.env.ABSENT); test.skip('conditional', ${RED}); });
          test.skip('passes', () => { expect(1).toBe(1); });
          test.skip('red', ${RED});`,
        'tests/b.spec.ts': `${IMPORT}test.skip('marked', () => { test.fail(); expect(Math.sign(process.pid)).toBe(2); });`,
      },
      onTestFinished,
    );
    const verdict = await project.json(['red']);
    expect(findingsByTitle(verdict)).toMatchObject({
      spread: { kind: 'not-run', message: expect.stringContaining('cannot be activated') },
      'in body': { kind: 'skipped' },
      conditional: { kind: 'skipped' },
      passes: { kind: 'not-red', line: 6 },
      marked: { kind: 'expected-failure' },
    });
    expect(verdict.findings).toHaveLength(5);
    expect(redTitles(verdict)).toEqual(['red']);
  });

  test('needs the product in the assertion that fails, by command or library', async ({ onTestFinished }) => {
    const project = new Project(
      {
        'playwright.config.ts': config(),
        'src/charge.ts': `import assert from 'node:assert';
          export function charge(sum) { assert(sum > 0); return sum; }
          export const later = async () => charge(1);`,
        'tests/a.spec.ts': `${IMPORT}import assert from 'node:assert';
          import { charge, later } from '../src/charge';
          test('placeholder', () => { expect(true).toBe(false); });
          test('placeholder assert', () => { assert.fail('to do'); });
          test('variable', () => { expect(process.env.ABSENT).toBeDefined(); expect(charge(1)).toBe(2); });
          test('promise', () => { expect(later()).toBe(2); });
          test('promise assert', () => { assert.equal(later(), 2); });
          test('unawaited', () => { expect(later()).resolves.toBe(1); expect(charge(1)).toBe(2); });
          test('precondition', () => { expect(charge(-1)).toBe(2); });
          test('red', () => { expect(charge(1)).toBe(process.env.ABSENT ?? 2); expect(charge(2)).toBe(4); });
          test('red assert', async () => { assert.equal(await later(), 2); assert.ok(charge(2)); });
          test('red but flawed', () => { expect(charge(1)).toBe(2); expect(charge(2)); });`,
      },
      onTestFinished,
    );
    await project.record([]);
    const script = `import { extractScope, readEvidence, reconcile } from 'leafproof';
      const options = { mode: 'red', active: true };
      console.log(JSON.stringify(reconcile(await extractScope(), await readEvidence(options), options)));`;
    const wrong = (cause) => ({ kind: 'wrong-failure', cause: expect.stringContaining(cause) });
    for (const verdict of [
      await project.json(['verify', '--mode=red']),
      JSON.parse((await project.node(['--input-type=module', '-e', script])).stdout),
    ]) {
      expect(findingsByTitle(verdict)).toMatchObject({
        placeholder: wrong('no part'),
        'placeholder assert': wrong('no part'),
        variable: wrong('no part'),
        promise: wrong('cannot compare'),
        'promise assert': wrong('cannot compare'),
        unawaited: wrong('not awaited'),
        precondition: wrong('no assertion'),
        'red but flawed': { kind: 'cannot-fail' },
      });
      expect(verdict.findings).toHaveLength(8);
      expect(verdict.scaffolds.slice(0, 2)).toMatchObject([{ unreached: 1 }, { unreached: 1 }]);
    }
  });

  test('--active judges tests without a skip; otherwise nothing starts', async ({ onTestFinished }) => {
    const project = new Project(
      {
        'e2e/playwright.config.cjs': "module.exports = { globalSetup: './setup.cjs' };",
        'e2e/setup.cjs': `module.exports = ${loud('setup')};`,
        'e2e/a.spec.js': `const { test, expect } = require('@playwright/test');\ntest('active', ${RED});`,
      },
      onTestFinished,
    );
    const env = { RAN_LOG: logOf(project) };
    const none = await project.json(['red', '--config', 'e2e'], env);
    expect([rows(none), ran(project)]).toEqual([['no-scaffolds e2e/playwright.config.cjs'], '']);
    const active = await project.json(['red', '--config', 'e2e', '--active'], env);
    expect([active.code, redTitles(active), ran(project)]).toEqual([0, ['active'], 'setup']);
  });

  test('names each file that does not load, and judges the rest', async ({ onTestFinished }) => {
    const spec = (start: string) => `${IMPORT}${start}\ntest.skip('t', ${RED});`;
    const project = new Project(
      {
        'package.json': '{ "type": "module" }',
        'playwright.config.ts': config(),
        'src/throws.ts': "if (!process.env.ABSENT) throw new Error('no database');",
        'src/empty.ts': 'export {};',
        'tests/a.spec.ts': spec("import '../src/throws';"),
        'tests/b.spec.ts': spec(''),
        'tests/c.spec.ts': spec("import { total } from '../src/empty'; test.afterEach(() => total());"),
        'tests/d.spec.ts': spec('test.beforeEach(({ absent }) => {});'),
      },
      onTestFinished,
    );
    const verdict = await project.json(['red']);
    const errors = verdict.findings.filter(({ kind }) => kind === 'run-error');
    expect(errors.map(({ file, message }) => [file, message])).toEqual([
      ['tests/a.spec.ts', expect.stringContaining('no database')],
      ['tests/c.spec.ts', expect.stringContaining('total')],
      ['tests/d.spec.ts', expect.stringContaining('absent')],
    ]);
    expect(verdict.scaffolds.map(({ file }) => file)).toEqual(['tests/b.spec.ts']);
  });

  test('judges every step of a serial group, without the leftovers of another', async ({ onTestFinished }) => {
    const steps = `
      test.skip('first', () => { items.push(1); expect(items).toEqual([]); });
      test.skip('leftover', () => { expect(items).toEqual([]); });
      test.skip('last', ${RED});`;
    const project = new Project(
      {
        'tests/a.spec.ts': `${IMPORT}const items = [];\ntest.describe.serial.only('a', () => {${steps}});`,
        'tests/b.spec.ts': `${IMPORT}const items = [];\ntest.describe.configure({ mode: 'serial' });${steps}`,
      },
      onTestFinished,
    );
    const verdict = await project.json(['red']);
    expect(rows(verdict)).toEqual(['not-red tests/a.spec.ts', 'not-red tests/b.spec.ts']);
    expect(redTitles(verdict)).toEqual(['a › first', 'a › last', 'first', 'last']);
  });

  test('runs setup and teardown projects as they are', async ({ onTestFinished }) => {
    const project = new Project(
      {
        'playwright.config.ts': config(`projects: [
          { name: 'setup', testMatch: /setup\\.ts/, teardown: 'teardown' },
          { name: 'teardown', testMatch: /teardown\\.ts/ },
          { name: 'one', dependencies: ['setup'], repeatEach: 2 },
          { name: 'two', grep: /@two/ }]`),
        'tests/setup.ts': `${IMPORT}test.only('sign in', () => { expect(process.env.BROKEN).toBeUndefined(); });`,
        'tests/teardown.ts': `${IMPORT}test('sign out', () => {});`,
        'tests/a.spec.ts': `${IMPORT}test.skip('a', ${RED});\ntest.skip('b @two', ${RED});`,
      },
      onTestFinished,
    );
    expect(await project.json(['red'])).toMatchObject({ findings: [], counts: { proven: 2, executions: 7 } });
    const broken = await project.json(['red'], { BROKEN: '1' });
    expect([broken.outcome, findingsByTitle(broken)['sign in'].file]).toEqual(['failed', 'tests/setup.ts']);
  });

  test('does not reuse a server that is already running', async ({ onTestFinished }) => {
    const server = http.createServer((_request, response) => response.end());
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const project = new Project(
      {
        'playwright.config.ts': config(
          `webServer: [{ command: 'node -v', url: '${url}', reuseExistingServer: !process.env.CI }]`,
        ),
        'tests/a.spec.ts': `${IMPORT}test.skip('a', ${RED});`,
      },
      onTestFinished,
    );
    const { outcome, findings } = await project.json(['red']);
    expect(outcome).toBe('failed');
    expect(findings.filter(({ kind }) => kind === 'run-error')).toMatchObject([
      { file: 'playwright.config.ts', message: expect.stringContaining(`${url} is already used. Stop that server`) },
    ]);
  });

  test('notices a change in the copy, and one in the original', async ({ onTestFinished }) => {
    const project = new Project(
      {
        'app.txt': '',
        'notes.txt': '',
        'tests/a.spec.ts': `${IMPORT}import fs from 'node:fs';
          test.skip('a', () => {
            fs.writeFileSync('app.txt', 'x');
            fs.writeFileSync(process.env.ORIGINAL, 'x');
            expect(Math.sign(process.pid)).toBe(2);
          });`,
      },
      onTestFinished,
    );
    await project.commit();
    const verdict = await project.json(['red'], { ORIGINAL: project.path('notes.txt') });
    expect(rows(verdict)).toEqual(expect.arrayContaining(['stale-source app.txt', 'stale-source notes.txt']));
    expect(project.read('app.txt')).toBe('');
  });

  test.for(['SIGINT', 'SIGTERM'] as const)('removes the copy on %s', async (signal, { onTestFinished }) => {
    const spec = `${IMPORT}test.skip('a', async () => { await (${logs('process.cwd()')})(); await new Promise(() => {}); });`;
    const project = new Project({ 'tests/a.spec.ts': spec }, onTestFinished);
    const { child, done } = project.start(process.execPath, [leafproofCli, 'red'], { RAN_LOG: logOf(project) });
    await vi.waitFor(() => expect(ran(project)).not.toBe(''), { timeout: 50_000 });
    const copy = ran(project);
    expect(fs.existsSync(copy)).toBe(true);
    child.kill(signal);
    expect((await done).code).not.toBe(0);
    expect([fs.existsSync(copy), project.read('tests/a.spec.ts')]).toEqual([false, spec]);
  });

  test('in Chromium, only a failed comparison is red', async ({ onTestFinished }) => {
    const project = Project.fromFixture('browser', onTestFinished);
    const scaffold = (title: string, body: string) =>
      `test.skip('${title}', async ({ page }) => {
        await page.route('/gone*', (route) => route.fulfill({ status: 404, contentType: 'text/html', body: 'No' }));
        await page.goto('/');
        await ${body};
      });`;
    const soon = '{ timeout: 500 }';
    project.write({
      'tests/new.spec.ts': [
        IMPORT,
        "import net from 'node:net';",
        `async function closedPort() {
          const server = net.createServer();
          await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
          const { port } = server.address();
          await new Promise((resolve) => server.close(resolve));
          return port;
        }`,
        scaffold('missing', `expect(page.getByText('Pay')).toBeVisible(${soon})`),
        scaffold('text', `expect(page.getByRole('status')).toHaveText('9', ${soon})`),
        scaffold(
          'gone',
          `page.goto('/gone?token=x'); await expect(page).toHaveTitle('Pay', ${soon}); await expect(page).toHaveURL('/')`,
        ),
        scaffold('back', `page.goto('/gone'); await page.goto('/'); await expect(page).toHaveTitle('Pay', ${soon})`),
        scaffold('selector', `expect(page.locator('a[[')).toBeVisible(${soon})`),
        scaffold('strict', `expect(page.getByRole('button')).toBeVisible(${soon})`),
        scaffold('action', `page.getByText('Pay').click(${soon})`),
        scaffold('refused', "page.goto('http://127.0.0.1:' + (await closedPort()))"),
      ].join('\n'),
    });
    const verdict = await project.json(['red']);
    expect(redTitles(verdict)).toEqual(['back', 'gone', 'missing', 'text']);
    const explained = verdict.scaffolds.filter(({ navigation, unreached }) => navigation || unreached);
    expect(explained).toMatchObject([
      { titlePath: ['gone'], navigation: { status: 404, path: '/gone' }, unreached: 1 },
    ]);
    expect(verdict.findings.map(({ kind, titlePath, cause }) => [kind, titlePath[0], cause])).toEqual([
      ['wrong-failure', 'selector', expect.stringContaining('selector')],
      ['wrong-failure', 'strict', expect.stringContaining('selector')],
      ['wrong-failure', 'action', expect.stringContaining('action')],
      ['wrong-failure', 'refused', expect.stringContaining('connection')],
    ]);
  });
});
