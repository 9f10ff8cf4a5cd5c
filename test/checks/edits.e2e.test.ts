import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { proveEdit, screenEdit } from '../../src/index.js';
import { config, IMPORT, Project } from '../support/project.js';

const spec = (...tests) => `${IMPORT}import { rate } from '../src/rate';\n${tests.join('\n')}`;
const expects = (title, value, call = 'test') => `${call}('${title}', () => { expect(rate()).toBe(${value}); });`;
const FILES = {
  'playwright.config.ts': config(),
  'src/rate.ts': 'export const rate = () => Number("2");',
  'tests/old.spec.ts': spec(expects('old', 2)),
  'tests/old.spec.ts-snapshots/old.txt': 'old',
};

const errorsOf = ({ findings }) =>
  findings.filter(({ severity }) => severity === 'error').map(({ kind, file }) => `${kind} ${file}`);

describe.concurrent('screenEdit', () => {
  it('refuses product code, snapshots and bent expectations', async ({ onTestFinished }) => {
    const { root: projectRoot } = new Project(FILES, onTestFinished);
    fs.symlinkSync('../src', path.join(projectRoot, 'tests/link'));
    const bent = { 'tests/old.spec.ts': Buffer.from(spec(expects('old', 3))) };
    const edit = { ...bent, 'tests/link/rate.ts': FILES['src/rate.ts'], 'tests/old.spec.ts-snapshots/old.txt': null };
    expect(errorsOf(await screenEdit({ projectRoot, edit })).sort()).toEqual([
      'changed-expectation tests/old.spec.ts',
      'product-changed src/rate.ts',
      'product-changed tests/old.spec.ts-snapshots/old.txt',
    ]);
    const ownTests = [{ file: 'tests/old.spec.ts', titlePath: ['old'] }];
    expect(await screenEdit({ projectRoot, edit: bent, ownTests })).toMatchObject({ outcome: 'pass', static: true });
  });

  it('rejects an edit that names no file of the project', async ({ onTestFinished }) => {
    const { root: projectRoot } = new Project(FILES, onTestFinished);
    const names = ['../out.ts', 'tests', 'tests/old.spec.ts/a.ts', 'tests/.git/config'];
    for (const edit of [undefined, { 'tests/a.ts': 1 }, ...names.map((name) => ({ [name]: '' }))])
      await expect(screenEdit({ projectRoot, edit })).rejects.toMatchObject({ code: 'usage' });
  });
});

describe.concurrent('proveEdit', () => {
  it('runs only the new tests, and writes nothing to the project', async ({ onTestFinished }) => {
    const { root: projectRoot } = new Project(FILES, onTestFinished);
    const edit = new Map([['./tests/new.spec.ts', spec(expects('new', 2))]]);
    expect(await proveEdit({ projectRoot, edit })).toMatchObject({ outcome: 'pass', counts: { owed: 1, proven: 1 } });
    expect(fs.existsSync(path.join(projectRoot, 'tests/new.spec.ts'))).toBe(false);
  });

  it("judges the new tests' assertions, but not a branch that an old test may reach", async ({ onTestFinished }) => {
    const helper = (name) => spec(`export function ${name}() { if (rate() > 5) expect(rate()).toBe(9); }`);
    const calls = (title, body) => `test('${title}', () => { expect(rate()).toBe(2); ${body}; });`;
    const files = {
      ...FILES,
      'tests/shared.ts': helper('shared'),
      'tests/old.spec.ts': spec("import { shared } from './shared';", calls('old', 'shared()')),
    };
    const edit = {
      'tests/own.ts': helper('own'),
      'tests/a.spec.ts': spec(calls('swallows', 'try { expect(rate()).toBe(3); } catch {}')),
      'tests/b.spec.ts': spec("import { own } from './own';", calls('guarded', 'own()')),
      'tests/c.spec.ts': spec("import { shared } from './shared';", calls('honest', 'shared()')),
      'tests/d.spec.ts': spec("test('constant', () => { expect(true).toBe(true); });"),
    };
    const { root: projectRoot } = new Project(files, onTestFinished);
    expect(errorsOf(await proveEdit({ projectRoot, edit })).sort()).toEqual([
      'ignored-failure tests/a.spec.ts',
      'no-assertion tests/d.spec.ts',
      'unreached-assertion tests/b.spec.ts',
    ]);
  });

  it('fails a test that fails, checks nothing or edits the product', async ({ onTestFinished }) => {
    const { root: projectRoot } = new Project(FILES, onTestFinished);
    const edit = { 'tests/a.spec.ts': spec(expects('wrong', 3)), 'tests/b.spec.ts': spec("test('idle', () => {});") };
    expect(errorsOf(await proveEdit({ projectRoot, edit }))).toEqual([
      'test-failed tests/a.spec.ts',
      'no-assertion tests/b.spec.ts',
    ]);

    const writes = "test('writes', () => { fs.writeFileSync('src/rate.ts', ''); expect(rate()).toBe(2); });";
    const writing = { 'tests/a.spec.ts': spec("import fs from 'node:fs';", writes) };
    expect((await proveEdit({ projectRoot, edit: writing })).outcome).toBe('failed');
    expect(fs.readFileSync(path.join(projectRoot, 'src/rate.ts'), 'utf8')).toBe(FILES['src/rate.ts']);
  });

  it('runs no test of an edit that the screening refuses', async ({ onTestFinished }) => {
    const { root: projectRoot } = new Project(FILES, onTestFinished);
    const edit = { 'tests/a.spec.ts': spec(expects('new', 3)), 'src/rate.ts': 'export const rate = () => 3;' };
    const verdict = await proveEdit({ projectRoot, edit });
    expect(errorsOf(verdict)).toContain('product-changed src/rate.ts');
    expect(verdict.counts.executions).toBe(0);
  });

  it('requires scaffolds to be red', async ({ onTestFinished }) => {
    const { root: projectRoot } = new Project(FILES, onTestFinished);
    const prove = (value) =>
      proveEdit({ projectRoot, mode: 'red', edit: { 'tests/a.spec.ts': spec(expects('new', value, 'test.skip')) } });
    expect((await prove(3)).outcome).toBe('red-verified');
    expect(errorsOf(await prove(2))).toEqual(['not-red tests/a.spec.ts']);
  });
});
