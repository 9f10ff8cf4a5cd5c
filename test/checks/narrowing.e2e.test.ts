import { describe, expect, it } from 'vitest';
import { config, IMPORT, Project, rows } from '../support/project.js';

const check = '() => { expect(Math.sign(process.pid)).toBe(1); }';
const SUITE = {
  'playwright.config.ts': config("testMatch: '*.spec.ts'"),
  'tests/helper.ts': 'export const sign = () => Math.sign(process.pid);',
  'tests/a.spec.ts': `${IMPORT.trim()} import { sign } from './helper';
test('adds', ${check});
test.describe('cart (a/b)', { tag: '@smoke' }, () => {
  for (const n of [1, 2]) test('holds ' + n, ${check});
});
test('helped', () => { expect(sign()).toBe(1); });`,
  'tests/b.spec.ts': `${IMPORT}test('adds', ${check});`,
};
const titles = ({ tests }) => tests.map(({ titlePath }) => titlePath.at(-1));

describe.concurrent('a narrowed run', () => {
  it('runs and owes a line or a pattern, and proves no more to a later verify', async ({ onTestFinished }) => {
    const project = new Project(SUITE, onTestFinished);
    const atLine = await project.json(['run', 'tests/a.spec.ts:3']);
    expect([atLine.outcome, titles(atLine)]).toEqual(['pass', ['holds 1', 'holds 2']]);
    expect(atLine.notes).toContain('Only the tests at tests/a.spec.ts:3 were run and owed.');
    const matching = await project.json(['run', '--grep', '@SMOKE.*2|helped']);
    expect([matching.outcome, titles(matching)]).toEqual(['pass', ['holds 2', 'helped']]);
    expect(rows(await project.json(['verify']))).toEqual(['not-run tests/a.spec.ts', 'not-run tests/b.spec.ts']);
    const filtered = await project.json(['run', '--grep', 'holds', '--', '--grep', 'holds 1']);
    expect(rows(filtered)).toEqual(['not-run tests/a.spec.ts']);
  });

  it('runs the tests whose helpers changed, and refuses a choice of nothing', async ({ onTestFinished }) => {
    const project = new Project(SUITE, onTestFinished);
    await project.commit();
    const args = ['run', '--since', 'main', '--only-changed'];
    expect((await project.json(args)).notes.join()).toContain('No test was run');
    project.write({ 'tests/helper.ts': 'export const sign = () => Math.sign(process.pid + 1);' });
    const changed = await project.json(args);
    expect([changed.outcome, titles(changed)]).toEqual(['pass', ['helped']]);
    for (const [words, message] of [
      ['tests/a.spec.ts:5', 'No test or describe starts at'],
      ['--grep=absent', 'No test matches'],
      ['--only-changed', 'needs --since'],
    ])
      expect(await project.cli(['run', words])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });

  it('stays in its lane, and picks among the tests of an accepted dynamic file', async ({ onTestFinished }) => {
    const accepted = [{ file: 'tests/c.spec.ts', kind: 'unresolved' }];
    const project = new Project(
      {
        ...SUITE,
        'tests/c.spec.ts': `${IMPORT}for (const n of (process.env.NAMES ?? 'holds 1 @smoke,holds 1,x @smoke').split(',')) test(n, ${check});`,
        'leafproof.baseline.json': JSON.stringify({ version: 1, accepted }),
        'leafproof.config.json': JSON.stringify({ lanes: { smoke: { grep: '@smoke' }, all: {} } }),
      },
      onTestFinished,
    );
    const verdict = await project.json(['run', '--lane', 'smoke', '--grep', 'holds 1|adds']);
    expect([rows(verdict), titles(verdict)]).toEqual([[], ['holds 1', 'holds 1 @smoke']]);
  });
});

it('accepts one flaky test in the baseline, unless the change brings the entry', async () => {
  const flaky = (title) => `test('${title}', () => { expect(test.info().retry).toBe(1); });\n`;
  const project = new Project({
    'playwright.config.ts': config('retries: 1'),
    'tests/a.spec.ts': `${IMPORT}${flaky('known')}${flaky('other')}test('calm today', ${check});`,
  });
  await project.commit();
  const accepted = ['known', 'calm today'].map((it) => ({ file: 'tests/a.spec.ts', titlePath: [it], kind: 'flaky' }));
  project.write({ 'leafproof.baseline.json': JSON.stringify({ version: 1, accepted }) });
  expect((await project.json(['run'])).findings).toMatchObject([{ kind: 'flaky', titlePath: ['other'] }]);
  expect(rows(await project.json(['verify', '--since', 'main']))).toContain('loosened leafproof.baseline.json');
});

it('init refuses an old Playwright before it edits, and prints the steps for shards', async () => {
  const project = new Project({
    ...SUITE,
    '.github/workflows/ci.yml': '- run: npx playwright test --shard=1/2',
    'old/playwright.config.ts': 'export default {};',
    'old/node_modules/@playwright/test/package.json': '{ "version": "1.32.0" }',
  });
  expect(await project.cli(['init', '-c', 'old'])).toMatchObject({ code: 2, stderr: expect.stringContaining('1.32') });
  expect(project.read('old/playwright.config.ts')).toBe('export default {};');
  expect((await project.cli(['init'])).stdout).toMatch(/upload leafproof-report .*verify --evidence leafproof-report/s);
});
