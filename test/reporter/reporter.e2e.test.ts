import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { config, IMPORT, Project, rows } from '../support/project.js';

const PASSING = `${IMPORT}test('adds', () => { expect(5 * Math.sign(process.pid)).toBe(5); });\n`;

const runsIn = (project, folder = 'leafproof-report') =>
  fs
    .readdirSync(project.path(folder))
    .filter((name) => name.endsWith('.json'))
    .map((name) => JSON.parse(project.read(`${folder}/${name}`)));

describe.concurrent('the reporter', () => {
  it('records identities, attempts, assertions and why each test failed', async ({ onTestFinished }) => {
    const project = new Project(
      {
        'playwright.config.ts': config(
          "retries: 1, projects: [{ name: 'p' }, { name: 'p', grep: /counts/, repeatEach: 2 }]",
        ),
        'tests/a.spec.ts': `${IMPORT}import { helper } from './helper';
test.beforeEach(() => { expect(Math.sign(process.pid)).toBe(1); });
test.describe('group', () => {
  test('counts', async () => { helper(); let n = 0; await expect.poll(() => n++).toBe(1); });
});
test('retries', () => { expect(test.info().retry).toBe(1); });
`,
        'tests/helper.ts':
          "import { expect } from '@playwright/test';\nexport const helper = () => expect(Math.sign(process.pid)).toBe(1);\n",
      },
      onTestFinished,
    );
    expect((await project.record()).code).toBe(0);
    const [run] = runsIn(project);
    const counts = {
      file: 'tests/a.spec.ts',
      titlePath: ['group', 'counts'],
      line: 5,
      attempts: [{ status: 'passed', assertions: 2 }],
    };
    expect(run.executions).toMatchObject([
      { ...counts, project: 'p', repetition: 0 },
      {
        titlePath: ['retries'],
        attempts: [{ status: 'failed', failures: [{ cause: 'assertion', at: { line: 7 } }] }, { status: 'passed' }],
      },
      { ...counts, project: 'p1', repetition: 0 },
      { ...counts, project: 'p1', repetition: 1 },
    ]);
    expect(Object.keys(run.sources).sort()).toEqual(['playwright.config.ts', 'tests/a.spec.ts', 'tests/helper.ts']);
    expect(JSON.stringify(run)).not.toContain(project.root);
    expect(project.read('leafproof-report/.gitignore')).toBe('*\n');
  });

  it('keeps secrets from the environment and from `use` out of the evidence', async ({ onTestFinished }) => {
    const project = new Project(
      {
        'playwright.config.ts': config(
          "use: { extraHTTPHeaders: { 'x-team': 'Bearer header-value-1' }, httpCredentials: { username: 'u', password: 'hunter-two' } }",
        ),
        '.env': 'ODD=odd_value_123\n',
        'tests/a.spec.ts': `${IMPORT}test('leaks', () => { process.loadEnvFile('.env'); expect([process.env.ODD, process.env.SHOP_TOKEN, 'header-value-1', 'hunter-two', 'db://me:pw-in-url@host']).toEqual([]); });`,
      },
      onTestFinished,
    );
    await project.record([], { SHOP_TOKEN: 'token-value-1' });
    const text = JSON.stringify(runsIn(project));
    for (const name of ['ODD', 'SHOP_TOKEN', 'x-team', 'password']) expect(text).toContain(`[${name}]`);
    expect(text).not.toMatch(/odd_value|token-value-1|header-value-1|hunter-two|pw-in-url/);
  });

  it('records once when attached twice, and nothing under --list', async ({ onTestFinished }) => {
    const project = new Project(
      {
        'playwright.config.ts': config("reporter: [['leafproof/reporter', { outputDir: 'proof' }]]"),
        'tests/a.spec.ts': PASSING,
      },
      onTestFinished,
    );
    await project.record(['--list']);
    expect(fs.existsSync(project.path('proof'))).toBe(false);
    await project.record();
    expect(runsIn(project, 'proof')).toHaveLength(1);
    expect(fs.existsSync(project.path('leafproof-report'))).toBe(false);
    await project.playwright([], { LEAFPROOF_OUTPUT_DIR: 'elsewhere' });
    expect(await project.json(['verify'], { LEAFPROOF_OUTPUT_DIR: 'elsewhere' })).toMatchObject({ outcome: 'pass' });
  });

  it('changes the exit code only with verify: true, which the environment overrides', async ({ onTestFinished }) => {
    const project = new Project(
      {
        'playwright.config.ts': config("reporter: [['leafproof/reporter', { verify: true }]]"),
        'tests/a.spec.ts': `${PASSING}test('hidden', () => { expect(Math.sign(process.pid)).toBe(1); });`,
      },
      onTestFinished,
    );
    const github = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: project.path('summary.md') };
    const filtered = await project.playwright(['-g', 'adds'], github);
    expect(filtered.stderr).toMatch(/^::error file=tests\/a\.spec\.ts,/m);
    expect(project.read('summary.md')).toContain('hidden');
    expect(filtered.code).toBe(1);
    expect(filtered.stderr).toContain('--grep');
    expect((await project.playwright(['-g', 'adds'], { LEAFPROOF_VERIFY: '0' })).code).toBe(0);
    expect((await project.playwright()).code).toBe(0);
  });

  it('replaces runs of the same selection, of other sources, and all after an unfiltered run', async ({
    onTestFinished,
  }) => {
    const project = new Project(
      { 'playwright.config.ts': config(), 'tests/a.spec.ts': PASSING, 'tests/b.spec.ts': PASSING },
      onTestFinished,
    );
    const selections = () =>
      runsIn(project)
        .map((run) => run.selection.filters.join())
        .sort();
    for (const filter of ['a.spec', 'b.spec', 'a.spec']) await project.record([filter]);
    expect(selections()).toEqual(['a.spec', 'b.spec']);
    project.write({ 'tests/b.spec.ts': `${PASSING}// edited` });
    await project.record(['a.spec']);
    expect(selections()).toEqual(['a.spec']);
    await project.record();
    expect(selections()).toEqual(['']);
  });

  it('leaves a killed run unfinished until the next run clears it', async ({ onTestFinished }) => {
    const project = new Project(
      {
        'playwright.config.ts': config("globalTeardown: './teardown.ts'"),
        'teardown.ts': "export default () => { if (process.env.DIE) process.kill(process.pid, 'SIGKILL'); };",
        'tests/a.spec.ts': PASSING,
      },
      onTestFinished,
    );
    await project.record();
    await project.record([], { DIE: '1' });
    expect(rows(await project.json(['verify']))).toEqual([
      'not-run tests/a.spec.ts',
      'unfinished-run playwright.config.ts',
    ]);
    await project.record(['a.spec']);
    expect(await project.json(['verify'])).toMatchObject({ outcome: 'pass' });
  });

  it('reads an ES module config without running it again', async ({ onTestFinished }) => {
    const project = new Project(
      {
        'package.json': '{ "type": "module" }',
        'playwright.config.ts': `import fs from 'node:fs';\nif (process.argv[2] === 'test') fs.appendFileSync('loads.txt', 'x');\n${config('repeatEach: 2, respectGitIgnore: true')}`,
        'tests/a.spec.ts': PASSING,
      },
      onTestFinished,
    );
    await project.record(['--repeat-each=1']);
    expect(runsIn(project)[0].rules.projects).toMatchObject([{ repeatEach: 2, respectGitIgnore: true }]);
    expect(project.read('loads.txt')).toBe('x');
  });
});
