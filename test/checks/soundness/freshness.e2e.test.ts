import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { config, IMPORT, Project, rows } from '../../support/project.js';
import { sample } from './changes.js';

const SPEC = `${IMPORT}test('adds', () => { expect(Math.sign(process.pid)).toBe(process.env.BREAK ? 0 : 1); });\n`;
const BASE = { 'playwright.config.ts': config(), 'tests/a.spec.ts': SPEC, 'package.json': '{}' };
const staleIn = async (project, ...args) =>
  (await project.json(['verify', ...args])).findings.filter(({ kind }) => kind !== 'not-run').map(({ file }) => file);

describe.concurrent('freshness', () => {
  test.for(['in git', 'outside git'])('%s, just the edits to source outdate a run', async (name, context) => {
    const harmless = { 'README.md': 'a', 'env.d.ts': '', 'routes.ts': '// @generated\n', 'state.json': '{}' };
    const rewrite = `for (const file of ${JSON.stringify(Object.keys(harmless))}) fs.appendFileSync(file, ' ');`;
    const files = {
      ...BASE,
      ...harmless,
      '.gitignore': '.env\nignored\n',
      'playwright.config.ts': config("globalSetup: './setup.ts', use: { storageState: 'state.json' }"),
      'setup.ts': `import fs from 'node:fs';\nexport default () => { ${rewrite} };`,
    };
    const project = new Project(files, context.onTestFinished);
    if (name === 'in git') await project.commit();
    const source = { 'app/cli.js': '1', 'index.html': '1', '.env': 'KEY=1', 'app/.env.local': 'KEY=2' };
    const all = { ...source, ...harmless, 'server.log': '', 'ignored/app.js': '', 'ignored/.env': '' };
    project.write(all);
    await project.record();
    expect(await staleIn(project)).toEqual([]);

    const saved = fs.readdirSync(project.path('leafproof-report')).find((file) => file.endsWith('.json'));
    const { git, unversioned } = JSON.parse(project.read(`leafproof-report/${saved}`));
    expect(Object.keys({ ...git?.untracked, ...unversioned }).filter((file) => file.includes('.env'))).toEqual([]);

    const names = Object.keys(all);
    const [order] = sample(fc.shuffledSubarray(names, { minLength: names.length }), 1);
    for (const [index, file] of order.entries()) {
      fs.appendFileSync(project.path(file), '\n');
      const outdating = order.slice(0, index + 1).filter((each) => each in source);
      expect(await staleIn(project), file).toEqual(outdating.sort());
    }
    const { stdout } = await project.cli(['verify']);
    expect(stdout.match(/^error .*|^FAILED.*/gm)).toEqual([
      'error stale-source: Source is not what the run saw (4)',
      'FAILED  The evidence is outdated: 4 files changed. Run the tests again.',
    ]);
  });

  test('a later failure without the reporter counts, and so does an exit under verify', async (context) => {
    const teardown = 'export default () => { if (process.env.EXIT) process.exit(0); };';
    const files = { ...BASE, 'playwright.config.ts': config("globalTeardown: './end.ts'"), 'end.ts': teardown };
    const project = new Project(files, context.onTestFinished);
    expect((await project.record([], { LEAFPROOF_VERIFY: '1' })).code).toBe(0);
    await project.playwright(['--reporter=line'], { BREAK: '1' });
    expect(rows(await project.json(['verify']))).toEqual(['unreadable-evidence test-results/.last-run.json']);
    expect((await project.record([], { LEAFPROOF_VERIFY: '1', EXIT: '1' })).code).toBe(1);
  });

  test('a report is outdated by an edit to its spec, and not by a checkout', async (context) => {
    const project = new Project(BASE, context.onTestFinished);
    await project.commit();
    await project.playwright(['--reporter=json'], { PLAYWRIGHT_JSON_OUTPUT_FILE: project.path('report.json') });
    project.write({ 'tests/a.spec.ts': SPEC });
    expect(await staleIn(project, '--evidence', 'report.json')).toEqual([]);
    project.write({ 'tests/a.spec.ts': SPEC.replace('? 0', '? 2') });
    expect(await staleIn(project, '--evidence', 'report.json')).toEqual(['tests/a.spec.ts']);
  });

  test("no choice of the config's snapshot options by the environment passes a wrong snapshot", async (context) => {
    const files = {
      ...BASE,
      'playwright.config.ts': config(
        "snapshotPathTemplate: 'shots/{arg}{ext}', ...JSON.parse(process.env.OPTIONS ?? '{}')",
      ),
      'tests/a.spec.ts': `${IMPORT}test('looks', () => { expect(String(process.pid > 0)).toMatchSnapshot('a.txt'); });`,
    };
    const project = new Project(files, context.onTestFinished);
    const updates = ['all', 'changed'].map((updateSnapshots) => ({ updateSnapshots }));
    for (const options of [{ ignoreSnapshots: true }, ...sample(fc.constantFrom(...updates), 1)]) {
      project.write({ 'shots/a.txt': 'false' });
      expect((await project.record([], { OPTIONS: JSON.stringify(options) })).code).toBe(0);
      expect(rows(await project.json(['verify']))).toEqual(['snapshots-not-compared tests/a.spec.ts']);
    }
  });

  test('large foreign JSON is refused unparsed', async (context) => {
    const project = new Project({ ...BASE, 'big.json': `[${'0,'.repeat(1 << 20)}` }, context.onTestFinished);
    const { findings } = await project.json(['verify', '--evidence', 'big.json']);
    expect(findings[0]).toMatchObject({
      kind: 'unreadable-evidence',
      cause: expect.stringContaining('unknown format'),
    });
  });
});
