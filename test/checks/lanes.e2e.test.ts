import fs from 'node:fs';
import { describe, test } from 'vitest';
import { config, IMPORT, Project, rows } from '../support/project.js';

const passing = (title, details = '') => `test('${title}', ${details}() => expect(Math.sign(process.pid)).toBe(1));\n`;
const settings = (lanes) => ({ 'leafproof.config.json': JSON.stringify({ lanes }) });
const titles = ({ findings }) => findings.map(({ kind, titlePath }) => `${kind} ${titlePath?.join(' ') ?? ''}`.trim());

const SUITE = {
  'playwright.config.ts': config(`projects: [
    { name: 'setup', testMatch: '*.setup.ts' }, { name: 'a', dependencies: ['setup'] }, { name: 'b' }]`),
  'tests/auth.setup.ts': IMPORT + passing('signs in'),
  'tests/(shop)/cart.spec.ts': `${IMPORT}${passing('quick', "{ tag: '@PR' }, ")}${passing('slow')}
    if (process.env.FULL === 'every-table') ${passing('gated')}`,
  'tests/(shop)/only-a.spec.ts': `${IMPORT}test('only in a @pr', ({}, { project }) => {
    test.skip(project.name !== 'a');
    expect(Math.sign(process.pid)).toBe(1);
  });`,
  ...settings({
    pr: { projects: ['a'], grep: '@pr' },
    nightly: { projects: ['b'], paths: ['tests/(shop)'], env: { FULL: 'every-table' } },
  }),
};

describe.concurrent('lanes', () => {
  test('one lane defers the rest, and a bare verify owes them all', async ({ expect, onTestFinished }) => {
    const project = new Project(SUITE, onTestFinished);
    const pr = await project.json(['run', '--lane', 'pr']);
    expect(pr).toMatchObject({ code: 0, findings: [], counts: { owed: 3, executions: 3, deferred: 2 } });
    expect(pr.notes).toEqual(['Only the lane "pr" was owed; deferred 2 tests to nightly (2).']);

    // Alone, the lane cannot know that the test which it skips passes elsewhere.
    expect(titles(await project.json(['run', '--lane', 'nightly']))).toEqual(['skipped only in a @pr']);
    const all = await project.json(['verify']);
    expect(all).toMatchObject({ code: 0, findings: [], counts: { owed: 5, proven: 5, executions: 7 } });
    expect(all.tests.find(({ titlePath }) => titlePath[0] === 'quick').results).toEqual({ a: 'passed', b: 'passed' });
    for (const name of fs.readdirSync(project.path('leafproof-report')))
      expect(project.read(`leafproof-report/${name}`)).not.toContain('every-table');
  });

  test("two jobs' shards neither collide nor complete each other", async ({ expect, onTestFinished }) => {
    const project = new Project(
      {
        'playwright.config.ts': config('fullyParallel: true'),
        'tests/a.spec.ts': IMPORT + passing('first') + passing('second'),
        ...settings({ x: {}, y: {} }),
      },
      onTestFinished,
    );
    await project.record(['--shard=1/2'], { LEAFPROOF_LANE: 'x' });
    await project.record(['--shard=1/2'], { LEAFPROOF_LANE: 'y' });
    await project.cli(['run', '--lane', 'y', '--', '--shard=2/2']);
    expect((await project.json(['verify'])).findings).toMatchObject([
      { kind: 'not-run', titlePath: ['second'], cause: 'there is no evidence from shard 2/2 in the lane "x"' },
    ]);
    expect((await project.json(['verify', '--lane', 'y'])).code).toBe(0);
  });

  test('a bare run runs each config, with globs, and fails a test once', async ({ expect, onTestFinished }) => {
    const project = new Project(
      {
        'playwright.config.ts': config("testMatch: '*.spec.ts'"),
        'api/playwright.config.ts': "export default { testDir: '../tests', testMatch: '*.e2e.ts' };",
        'tests/a.spec.ts': `${IMPORT}test('fails', () => expect(1).toBe(2));`,
        'tests/b.spec.ts': `${IMPORT}test('must not run', () => require('node:fs').writeFileSync('ran', ''));`,
        'tests/c.e2e.ts': IMPORT + passing('c'),
        ...settings({
          one: { paths: ['tests/*.spec.ts', '!tests/b.*'] },
          two: { paths: ['./tests/a.spec.ts'] },
          api: { config: 'api' },
        }),
      },
      onTestFinished,
    );
    const verdict = await project.json(['run']);
    expect(rows(verdict)).toEqual(['no-lane tests/b.spec.ts', 'test-failed tests/a.spec.ts']);
    expect(verdict).toMatchObject({ counts: { owed: 3, proven: 1, executions: 2, excluded: 0 } });
    expect(verdict.findings[0].cause).toBe('in lane "one", "two"');
    expect(fs.existsSync(project.path('ran'))).toBe(false);
    expect((await project.json(['verify'])).findings).toEqual(verdict.findings);
  });

  test('scope --check finds what nothing runs', async ({ expect, onTestFinished }) => {
    const project = new Project(
      {
        'playwright.config.ts': config("grepInvert: /@never/, testMatch: '*.spec.ts'"),
        'tests/a.spec.ts': IMPORT + passing('tagged #e2e') + passing('untagged') + passing('off @never'),
        'tests/broken.spec.ts': `${IMPORT}test('x', (`,
        'tests/stray.test.ts': IMPORT + passing('stray'),
        'tests/other/dynamic.spec.ts': `${IMPORT}test(process.env.TITLE, () => {});`,
      },
      onTestFinished,
    );
    const always = [
      'no-project tests/a.spec.ts',
      'syntax-error tests/broken.spec.ts',
      'uncollected-file tests/stray.test.ts',
    ];
    project.write(settings({ ci: { grep: '#e2e', paths: ['!tests/other'] }, typo: { paths: ['test'] } }));
    const verdict = await project.json(['scope', '--check']);
    expect(verdict).toMatchObject({ code: 1, static: true });
    const added = ['no-lane tests/a.spec.ts', 'no-lane tests/other/dynamic.spec.ts', 'no-tests playwright.config.ts'];
    expect(rows(verdict)).toEqual([...always, ...added].sort());
    expect((await project.json(['scope', '--lane', 'ci'])).leaves).toMatchObject([{ titlePath: ['tagged #e2e'] }]);
    expect((await project.cli(['scope', '--format', 'sarif'])).code).toBe(2);
  });
});
