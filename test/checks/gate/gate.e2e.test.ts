import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { proveGreen } from '../../../src/checks/gate/phases.js';
import { openProject } from '../../../src/project/project.js';
import { config, IMPORT, Project } from '../../support/project.js';

const spec = (name, { skip = '', from = 'src', check = `expect(${name}()).toBe(1)`, more = '' } = {}) => ({
  [`tests/${name}.spec.js`]: `${IMPORT}import { ${name} } from '../${from}/${name}.js';
test${skip}('${name}', () => { ${check}; });\n${more}`,
});
const code = (name, value) => ({ [`src/${name}.js`]: `export function ${name}() { return ${value}; }\n` });

async function repository(finished, files = {}) {
  const project = new Project(
    { 'package.json': '{"type":"module"}', 'playwright.config.js': config('workers: 1'), ...files },
    finished,
  );
  await project.commit('start');
  await project.git('checkout', '-qb', 'work');
  const commit = (message, ...changes) => {
    project.write(Object.assign({}, ...changes));
    return project.commit(message);
  };
  const gate = async (options = {}) => {
    const call = `gate(${JSON.stringify({ base: 'main', ...options })})`;
    const script = `import { gate } from 'leafproof'; console.log(JSON.stringify(await ${call}));`;
    const { stdout, stderr } = await project.node(['--input-type=module', '-e', script]);
    expect(stderr).toBe('');
    return JSON.parse(stdout);
  };
  return { project, commit, gate };
}

const errors = ({ findings }) =>
  findings
    .filter(({ severity }) => severity === 'error')
    .map(({ kind, file, titlePath }) => `${kind} ${titlePath?.[0] ?? file}`)
    .sort();

describe.concurrent('gate', { timeout: 180_000 }, () => {
  test('passes an honest history with a merge, a build and a submodule, and touches nothing', async ({
    onTestFinished,
  }) => {
    const { project, commit, gate } = await repository(onTestFinished, {
      ...code('a', 0),
      '.gitignore': 'node_modules\nbuilt\n',
      'leafproof.config.json': '{"build":"mkdir built && cp src/*.js built"}',
      'tests/dynamic.spec.js': `${IMPORT}test(process.env.TITLE ?? 'dynamic', () => { expect(1).toBe(1); });`,
    });
    const library = new Project({ 'one.js': 'export const one = 1;' }, onTestFinished);
    await library.commit('start');
    await project.git('checkout', '-q', 'main');
    await project.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library.root, 'vendor');
    await commit('Add a library');
    await project.git('checkout', '-qB', 'work');
    const stub = { 'src/a.js': `${code('a', 0)['src/a.js']}export const limit = 0;\n` };
    const red = await commit('test(red): a', spec('a', { skip: '.skip' }), stub);
    await commit('feat(green): a', code('a', 2));
    await commit('feat(green): A', spec('a'), code('a', 1));
    await project.git('checkout', '-qb', 'side', 'main');
    const built = spec('b', {
      from: 'built',
      check: 'expect(b()).toBe(one)',
      more: "import { one } from '../vendor/one.js';",
    });
    await commit('test(red): b', built, code('b', 0));
    await commit('feat(green): b', code('b', 1));
    await project.git('merge', '-q', '--no-edit', 'work');
    project.write(code('b', '"uncommitted"'));
    const state = async () => [await project.git('status', '-s', '--ignored'), await project.git('show-ref')];
    const before = await state();

    const verdict = await gate({ head: 'HEAD' });
    expect(verdict).toMatchObject({ outcome: 'pass', findings: [], counts: { owed: 2, proven: 2 } });
    expect(verdict.gate.behaviours).toMatchObject(Array(2).fill({ check: 'red-then-green', proven: true }));
    expect(await state()).toEqual(before);

    const open = await gate({ head: red, allowOpen: true });
    expect(open).toMatchObject({ outcome: 'red-verified', gate: { behaviours: [{ check: 'red-only' }] } });
  });

  test('names each fault of a red commit, and of the order', async ({ onTestFinished }) => {
    const { commit, gate } = await repository(onTestFinished, code('old', 0));
    const green = await commit('feat(green): all', code('passes', 1));
    const crash = spec('crashes', { check: 'expect(crashes().size).toBe(1)' });
    await commit('test(red): all', spec('passes'), crash, code('crashes', 'undefined'), spec('lost'), code('old', 1));
    const verdict = await gate();
    expect(errors(verdict)).toEqual([
      'green-without-red playwright.config.js',
      'not-red passes',
      'not-run lost',
      'red-without-green playwright.config.js',
      'run-error tests/lost.spec.js',
      'wrong-failure crashes',
    ]);
    expect(verdict.findings.find(({ kind }) => kind === 'green-without-red').commit).toBe(green);
  });

  test('names each fault of a green commit through the CLI, whatever its settings waive', async ({
    onTestFinished,
  }) => {
    const { project, commit } = await repository(onTestFinished, {
      ...spec('old'),
      ...code('old', 1),
      ...spec('obsolete'),
      ...code('obsolete', 1),
    });
    await commit('Drop a test', { 'tests/obsolete.spec.js': '' });
    const names = ['weak', 'gone', 'parked', 'hooked', 'fails'];
    await commit('test(red): all', ...names.flatMap((name) => [spec(name, { skip: '.skip' }), code(name, 2)]), {
      'tests/want.txt': '1',
    });
    project.remove('tests/gone.spec.js');
    await commit(
      'feat(green): all',
      spec('weak', { check: 'expect(weak()).toBe(2)' }),
      spec('old', { check: 'expect(old()).toBeTruthy()' }),
      spec('hooked', { more: 'test.beforeEach(() => { globalThis.fake = 1; });' }),
      code('hooked', 'globalThis.fake'),
      spec('fails'),
      { 'tests/want.txt': '0' },
      { 'leafproof.config.json': '{"severity":{"skipped":"off","weaker-matcher":"off"}}' },
    );
    const verdict = await project.json(['gate', '--base', 'main']);
    expect(verdict.code).toBe(1);
    expect(errors(verdict)).toEqual([
      'loosened leafproof.config.json',
      'loosened leafproof.config.json',
      'not-red weak',
      'removed gone',
      'removed obsolete',
      'skipped parked',
      'test-changed hooked',
      'test-changed playwright.config.js',
      'test-changed weak',
      'test-failed fails',
      'weaker-matcher old',
    ]);
    expect(verdict.gate.behaviours).toMatchObject([{ proven: false }]);
  });

  test('proves a green commit that no branch holds, and sees what it lost', async ({ onTestFinished }) => {
    const { project, commit } = await repository(onTestFinished, {
      ...spec('old'),
      ...code('old', 1),
      'playwright.config.js': `import { execSync } from 'node:child_process';\nexecSync('git rev-parse HEAD');\n${config('workers: 1')}`,
    });
    const red = await commit('red', spec('a', { skip: '.fixme' }), code('a', 0));
    project.remove('tests/old.spec.js');
    const green = await commit('green', spec('a'), code('a', 1));
    await project.git('reset', '-q', '--hard', 'main');
    const verdict = await proveGreen(await openProject({ projectRoot: project.root }), [red], green, { since: red });
    expect(errors(verdict)).toEqual(['removed old']);
    expect(verdict.counts).toMatchObject({ owed: 1, proven: 1 });
  });

  test("judges a new test's assertions, but not a branch that an old test may reach", async ({ onTestFinished }) => {
    const more = "import { nine } from './shared.js';";
    const { commit, gate } = await repository(onTestFinished, {
      'tests/shared.js': `${IMPORT}import { a } from '../src/a.js';
        export function nine() { if (a() > 5) expect(a()).toBe(9); }`,
      ...spec('old', { check: 'expect(old()).toBe(9); nine()', more }),
      ...code('old', 9),
      ...code('a', 0),
      ...code('b', 0),
    });
    await commit(
      'Fix both',
      spec('a', { check: 'expect(a()).toBe(1); nine()', more }),
      spec('b', { check: 'expect(b()).toBe(1); if (b() > 5) expect(b()).toBe(9)' }),
      code('a', 1),
      code('b', 1),
    );
    expect(errors(await gate())).toEqual(['unreached-assertion b']);
  });

  test('gives each changed test of the work tree its meaning, and builds each side once', async ({
    onTestFinished,
  }) => {
    const names = ['tidy', 'fixed', 'moved', 'lazy', 'gone', 'broken', 'data', 'untouched'];
    const tally = new Project({ 'builds.txt': '' }, onTestFinished);
    const data = spec('data', {
      check: "expect(fs.readFileSync('tests/allowed.txt', 'utf8')).toContain(String(data()))",
      more: "import fs from 'node:fs';",
    });
    const { project, gate } = await repository(onTestFinished, {
      ...Object.assign({}, ...names.flatMap((name) => [spec(name), code(name, 1)])),
      ...spec('broken', { check: 'expect(broken()).toBe(7)' }),
      ...data,
      'tests/allowed.txt': '1',
      'leafproof.config.json': JSON.stringify({ build: `echo built >> ${tally.root}/builds.txt` }),
    });
    project.remove('tests/gone.spec.js');
    project.write({
      ...spec('tidy', { check: 'expect(tidy()).toEqual(1)' }),
      ...spec('fixed', { check: 'expect(fixed()).toBe(1); expect(fixed(0)).toBe(0)' }),
      ...code('fixed', 'arguments[0] ?? 1'),
      ...spec('moved', { check: 'expect(moved()).toBe(2)' }),
      ...code('moved', 2),
      ...spec('lazy', { check: 'expect(Math.min(lazy(), 1)).toBe(1)' }),
      ...code('lazy', 2),
      ...spec('broken'),
      'tests/allowed.txt': '1 2',
      ...code('data', 2),
      ...spec('fresh'),
      ...code('fresh', 1),
      'tests/chance.spec.js': `${IMPORT}import { moved } from '../src/moved.js';
        test('chance', () => { expect(moved() + test.info().retry).toBe(2); });`,
    });
    const state = async () => [await project.git('status', '-s'), await project.git('count-objects')];
    const before = await state();
    const verdict = await gate();
    expect(Object.fromEntries(verdict.gate.tests.map(({ titlePath, meaning }) => [titlePath[0], meaning]))).toEqual({
      tidy: 'refactored',
      fixed: 'proves-change',
      moved: 'expectation-moved',
      lazy: 'weakened',
      gone: 'removed',
      broken: 'refactored',
      data: 'weakened',
      fresh: 'proves-change',
      chance: 'unproven',
    });
    expect(errors(verdict)).toEqual(['removed gone', 'weakened data', 'weakened lazy']);
    expect(verdict.gate.uncommitted).toBe(true);
    expect(fs.readFileSync(`${tally.root}/builds.txt`, 'utf8')).toBe('built\nbuilt\n');
    expect(await state()).toEqual(before);
  });

  test('asks for proof only of a change to product code', async ({ onTestFinished }) => {
    const { commit, gate } = await repository(onTestFinished, code('a', 1));
    const head = await commit('Test what works', spec('a'));
    await commit('Change a', code('a', '2 - 1'));
    expect(await gate({ head })).toMatchObject({ outcome: 'pass', gate: { tests: [{ meaning: 'already-passed' }] } });
    expect(errors(await gate({ base: head }))).toEqual(['untested-change src/a.js']);
    expect(await gate({ base: head, approved: true })).toMatchObject({ outcome: 'pass', counts: { waived: 1 } });
  });
});
