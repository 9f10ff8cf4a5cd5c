import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { config, hasOptionalProjects, IMPORT, Project, rows } from '../support/project.js';

const PASSING = `${IMPORT}test('adds', () => { expect(5 * Math.sign(process.pid)).toBe(5); });\n`;
const BASE = { 'playwright.config.ts': config(), 'tests/a.spec.ts': PASSING };
const NOT_RUN = 'not-run tests/a.spec.ts';

describe.concurrent('source changes', () => {
  it('fail for any tracked file, unless it is generated or merely committed', async ({ onTestFinished }) => {
    const project = new Project(
      { ...BASE, 'src/app.ts': '1', 'src/old.ts': '1', 'src/gen/api.ts': '1' },
      onTestFinished,
    );
    await project.commit();
    project.write({ 'src/app.ts': '2', 'src/new.ts': '1', 'leafproof.config.json': '{ "generated": ["src/gen"] }' });
    await project.record();
    project.write({ 'src/gen/api.ts': '2' });
    await project.commit();
    expect(await project.json(['verify'])).toMatchObject({ outcome: 'pass', findings: [] });
    project.write({ 'src/app.ts': '3' });
    project.remove('src/old.ts');
    const verdict = await project.json(['verify']);
    expect(rows(verdict)).toEqual([NOT_RUN, 'stale-source src/app.ts', 'stale-source src/old.ts']);
    expect(verdict.failure).toBe('could-not-measure');
  });

  it('fail for an import that was changed during the run and put back', async ({ onTestFinished }) => {
    const project = new Project(
      {
        ...BASE,
        'tests/rate.json': '20',
        'tests/a.spec.ts': `${IMPORT}import fs from 'node:fs';\nimport rate from './rate.json';
test('adds', () => { for (const text of ['25', '20']) fs.writeFileSync('tests/rate.json', text); expect(rate).toBe(20); });`,
      },
      onTestFinished,
    );
    expect(rows(await project.json(['run']))).toEqual([NOT_RUN, 'stale-source tests/rate.json']);
  });

  it('fail for a deleted import, but not for ignored build output that this job lacks', async ({ onTestFinished }) => {
    const project = new Project(
      {
        ...BASE,
        '.gitignore': 'build\n',
        'build/client.js': '',
        'tests/a.spec.ts': `import '../build/client.js';\n${PASSING}`,
      },
      onTestFinished,
    );
    await project.commit();
    project.write({
      'tests/b.spec.ts': `${IMPORT}import { five } from './five';\ntest('b', () => { expect(five).toBe(5); });`,
      'tests/five.ts': 'export const five = 5;',
    });
    await project.record();
    project.remove('build');
    expect(rows(await project.json(['verify']))).not.toContain('stale-source build/client.js');
    project.remove('tests/five.ts');
    expect(rows(await project.json(['verify']))).toContain('stale-source tests/five.ts');
  });
});

describe.concurrent('bad input', () => {
  it.for([
    [['scope'], { 'playwright.config.ts': "throw new Error('no base URL');" }, /does not load:\n.*no base URL/],
    [['run'], { 'playwright.config.ts': 'export default {' }, /did not start:\nSyntaxError/],
    [['verify', '--frobnicate'], {}, /unknown option '--frobnicate'/],
    [['run', '--', '--frobnicate'], {}, /unknown option '--frobnicate'/],
    [['verify'], { 'leafproof.config.json': '{' }, /it is truncated/],
  ])('exits 2 for %j with %j', async ([args, files, message], { onTestFinished }) => {
    const { code, stdout, stderr } = await new Project({ ...BASE, ...files }, onTestFinished).cli(args);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  it('refuses an old Playwright', async ({ onTestFinished }) => {
    const project = new Project(BASE, onTestFinished);
    fs.unlinkSync(project.path('node_modules/@playwright/test'));
    project.write({ 'node_modules/@playwright/test/package.json': '{ "version": "1.50.1" }' });
    expect(await project.cli(['scope'])).toMatchObject({ code: 2, stderr: expect.stringContaining('1.56 or newer') });
  });
});

describe.concurrent('what is owed', () => {
  it('is narrowed by paths and never by a Playwright filter', async ({ onTestFinished }) => {
    const project = new Project({ ...BASE, 'tests/(shop) a+b/b.spec.ts': PASSING }, onTestFinished);
    expect(await project.json(['run', 'tests/(shop) a+b'])).toMatchObject({
      outcome: 'pass',
      counts: { owed: 1, executions: 1 },
    });
    expect((await project.json(['verify'])).findings).toMatchObject([
      { kind: 'not-run', cause: 'the run used the file filter tests/(shop) a+b' },
    ]);
    expect(rows(await project.json(['run', '--', 'a.spec']))).toEqual(['not-run tests/(shop) a+b/b.spec.ts']);
    // The two runs add up for verify, though run judged only its own.
    expect(await project.json(['verify'])).toMatchObject({ outcome: 'pass', counts: { owed: 2, proven: 2 } });
  });

  it("comes from the run's rules, so the verifying job needs none of its environment", async ({ onTestFinished }) => {
    const project = new Project(
      {
        ...BASE,
        'playwright.config.ts': `if (!process.env.NAME) throw new Error('unset');\n${config('projects: [{ name: process.env.NAME }]')}`,
      },
      onTestFinished,
    );
    await project.record(['-g', 'adds'], { NAME: 'north' });
    expect(await project.json(['verify'])).toMatchObject({ outcome: 'pass' });
    await project.record(['a.spec'], { NAME: 'south' });
    expect(await project.json(['verify'])).toMatchObject({ outcome: 'pass', counts: { executions: 2 } });
    await project.record(['-g', 'absent', '--pass-with-no-tests'], { NAME: 'west' });
    expect(rows(await project.json(['verify']))).toEqual([NOT_RUN]);
  });

  it('counts node:assert, and warns of a test with no assertion', async ({ onTestFinished }) => {
    const project = new Project(
      {
        ...BASE,
        'tests/a.spec.ts': `${IMPORT}import assert from 'node:assert';\ntest('asserts', () => { assert.ok(process.pid); });\ntest('empty', () => {});`,
      },
      onTestFinished,
    );
    expect(await project.json(['run'])).toMatchObject({
      outcome: 'pass',
      findings: [{ kind: 'no-assertion', severity: 'warning', titlePath: ['empty'] }],
    });
  });

  const DYNAMIC = {
    ...BASE,
    'tests/b.spec.ts': `${IMPORT}for (const n of (process.env.LIST ?? 'one').split(',')) test(n, () => { expect(n).toBe(n); });`,
  };

  it("takes dynamic tests from the run's own listing with --allow-dynamic", async ({ onTestFinished }) => {
    const project = new Project(DYNAMIC, onTestFinished);
    await project.json(['run', '--allow-dynamic', '--', '--grep-invert', 'two'], { LIST: 'one,two' });
    const verdict = await project.json(['verify', '--allow-dynamic']);
    expect(verdict.findings).toMatchObject([{ kind: 'not-run', titlePath: ['two'] }]);
    expect(verdict.notes.join()).toContain("Playwright's listing");
  });

  it('lists dynamic tests afterwards only for a run that no filter narrowed', async ({ onTestFinished }) => {
    const project = new Project(DYNAMIC, onTestFinished);
    await project.record(['--grep-invert', 'two'], { LIST: 'one,two' });
    expect(rows(await project.json(['verify', '--allow-dynamic']))).toEqual(['unresolved tests/b.spec.ts']);
    project.remove('leafproof-report');
    await project.record(['--browser=firefox'], { LIST: 'one,two' });
    expect(await project.json(['verify', '--allow-dynamic'])).toMatchObject({ outcome: 'pass', counts: { proven: 3 } });
  });
});

describe.concurrent('gaps that a narrow check must not open', () => {
  it('owes setup and teardown projects under paths', async ({ onTestFinished }) => {
    const projects = "projects: [{ name: 'sweep', testMatch: '*.teardown.ts' }, { name: 'main', teardown: 'sweep' }]";
    const project = new Project(
      {
        ...BASE,
        'playwright.config.ts': config(projects),
        'tests/db.teardown.ts': `${IMPORT}test('sweeps', () => { throw new Error('locked'); });`,
      },
      onTestFinished,
    );
    expect(rows(await project.json(['run', 'tests/a.spec.ts']))).toEqual(['test-failed tests/db.teardown.ts']);
  });

  it.runIf(hasOptionalProjects)(
    'owes a named optional project that a filter emptied, and not its dynamic files otherwise',
    async ({ onTestFinished }) => {
      const projects =
        "projects: [{ name: 'main', testMatch: 'a.spec.ts' }, { name: 'slow', default: false, testMatch: '{b,c}.spec.ts' }]";
      const project = new Project(
        {
          ...BASE,
          'playwright.config.ts': config(projects),
          'tests/b.spec.ts': PASSING,
          'tests/c.spec.ts': `${IMPORT}test('on ' + process.pid, () => {});`,
        },
        onTestFinished,
      );
      expect(await project.json(['run'])).toMatchObject({ outcome: 'pass' });
      project.write({ 'leafproof.config.json': '{ "severity": { "unresolved": "off" } }' });
      expect(rows(await project.json(['run', '--', 'a.spec', '--project=main', '--project=slow']))).toEqual([
        'not-run tests/b.spec.ts',
        'unresolved tests/c.spec.ts',
      ]);
    },
  );

  it('sees edits in a submodule and behind assume-unchanged, but not in committed output', async ({
    onTestFinished,
  }) => {
    const app = new Project({ 'x.js': '1' }, onTestFinished);
    await app.commit();
    const project = new Project(
      {
        ...BASE,
        'playwright.config.ts': config("reporter: [['junit', { outputFile: 'junit.xml' }]]"),
        'junit.xml': '',
        'local.js': '1',
      },
      onTestFinished,
    );
    await project.commit();
    await project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', app.root, 'app');
    await project.git('update-index', '--assume-unchanged', 'local.js');
    await project.record();
    expect(await project.json(['verify'])).toMatchObject({ outcome: 'pass' });
    project.write({ 'app/x.js': '2', 'local.js': '2' });
    expect(rows(await project.json(['verify']))).toEqual([NOT_RUN, 'stale-source app', 'stale-source local.js']);
  });

  it('lets the tests run when evidence cannot be saved', async ({ onTestFinished }) => {
    const project = new Project({ ...BASE, 'leafproof-report': 'a file' }, onTestFinished);
    expect(await project.record()).toMatchObject({ code: 0, stderr: expect.stringContaining('cannot write evidence') });
    expect(await project.json(['verify'])).toMatchObject({ outcome: 'failed' });
    expect(await project.json(['run'])).toMatchObject({ outcome: 'pass' });
  });
});

describe.concurrent('the library', () => {
  it.for([
    ['use.mjs', "import * as leafproof from 'leafproof';"],
    ['use.cjs', "const leafproof = require('leafproof');"],
  ])('works from %s and prints nothing', async ([file, load], { onTestFinished }) => {
    const project = new Project(
      {
        ...BASE,
        [file]: `${load}
(async () => {
  const ran = await leafproof.run();
  const byHand = leafproof.reconcile(await leafproof.extractScope(), await leafproof.readEvidence());
  const error = await leafproof.verify({ config: 'missing.ts' }).catch((caught) => caught);
  console.log(ran.outcome, byHand.outcome, error instanceof leafproof.LeafproofError, error.code);
})();`,
      },
      onTestFinished,
    );
    expect(await project.node([file])).toEqual({ code: 0, stdout: 'pass pass true config\n', stderr: '' });
  });
});
