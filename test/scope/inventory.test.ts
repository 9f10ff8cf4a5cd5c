import fs from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { buildInventory } from '../../src/scope/inventory.js';
import { diskTree } from '../../src/scope/source-tree.js';
import { rulesOf } from '../support/memory.js';
import { config, IMPORT, Project } from '../support/project.js';

const SPEC = `${IMPORT}test('works', () => {});\n`;
const specs = (...files) => Object.fromEntries(files.map((file) => [file, SPEC]));

const inventoryOf = (project, options = {}) =>
  buildInventory({
    ...{ tree: diskTree, projectRoot: project.root, configDir: project.root, rules: rulesOf({}), paths: [] },
    ...{ cache: false, otherConfigs: async () => undefined, ...options },
  });

const filesOf = (items) => items.map(({ file }) => file);

describe('collection', () => {
  test('sees the specs that a config writes while it loads', async () => {
    const project = new Project(specs('tests/a.spec.ts'));
    const seen = vi.fn(diskTree.readText);
    const rules = vi
      .waitFor(() => expect(seen).toHaveBeenCalledWith(project.path('tests/a.spec.ts')), 60_000)
      .then(() => project.write({ 'tests/a.spec.ts': SPEC.replace('works', 'new'), 'tests/b.spec.ts': SPEC }))
      .then(() => rulesOf({}));
    const { leaves } = await inventoryOf(project, { rules, tree: { ...diskTree, readText: seen } });
    expect(leaves.map(({ titlePath }) => titlePath)).toEqual([['new'], ['works']]);
  });

  test('paths narrow what is owed but not the sources', async () => {
    const project = new Project({
      ...specs('tests/a/a.spec.ts', 'tests/a/a.spec.js', 'tests/ab/b.spec.ts', 'tests/ab/b.spec.js'),
      'setup.ts': '',
    });
    const rules = { ...rulesOf({ grep: [{ regex: 'absent', flags: '' }] }), globalScripts: ['setup.ts'] };
    const inventory = await inventoryOf(project, { paths: ['tests/a'], rules });
    expect(inventory.leaves).toMatchObject([{ file: 'tests/a/a.spec.ts', projects: [] }]);
    expect(inventory.uncollected).toEqual([{ file: 'tests/a/a.spec.js', line: 2, column: 1, tests: 1 }]);
    expect(Object.keys(inventory.sources)).toEqual(['setup.ts', 'tests/a/a.spec.ts', 'tests/ab/b.spec.ts']);
  });
});

describe('spec files that no project collects', () => {
  test('count only if they hold Playwright tests that nothing registers', async () => {
    const project = new Project({
      'tests/a.spec.ts': `${IMPORT}import './shared.test';\n// import './dropped.test';\ntest('a', () => {});`,
      ...specs('tests/shared.test.ts', 'tests/dropped.test.ts', 'tests/Cart.E2E.ts', 'tests/latest.ts'),
      'tests/test.ts': `${IMPORT}export const it = test.extend({});`,
      'tests/auth.setup.ts': "import { it } from './test';\nit(process.env.NAME, () => {});",
      'tests/unit.test.ts': "import { test } from 'vitest';\ntest('unit', () => {});",
      'tests/flow.test.js': "opaque type A = string;\ntest('unit', () => {});",
    });
    const { uncollected, excluded } = await inventoryOf(project);
    expect(filesOf(uncollected)).toEqual([
      'tests/Cart.E2E.ts',
      'tests/auth.setup.ts',
      'tests/dropped.test.ts',
      'tests/latest.ts',
    ]);
    expect(excluded).toEqual([]);
  });

  test('are excluded by .gitignore, or by the testIgnore of every project that holds them', async () => {
    const project = new Project({
      '.gitignore': '\uFEFFscratch*\r\n',
      'tests/kept/.gitignore': '!scratch.test.ts',
      ...specs('tests/scratch.test.ts', 'tests/kept/scratch.test.ts', 'tests/all/a.spec.ts', 'tests/some/a.spec.ts'),
    });
    const rules = rulesOf(
      { testIgnore: [{ glob: '{all,some}/**' }] },
      { testIgnore: [{ glob: 'all/**' }], testMatch: [{ glob: 'listed.spec.ts' }] },
      { testDir: 'api' },
    );
    const { uncollected, excluded } = await inventoryOf(project, { rules });
    expect(filesOf(uncollected)).toEqual(['tests/kept/scratch.test.ts', 'tests/some/a.spec.ts']);
    expect(excluded).toEqual([
      { file: 'tests/all/a.spec.ts', reason: 'ignored by testIgnore' },
      { file: 'tests/scratch.test.ts', reason: 'ignored by .gitignore' },
    ]);
  });

  test('are not excluded by a repository that ignores the whole project', async () => {
    const project = new Project({ '.git/HEAD': '', '.gitignore': 'app', ...specs('app/tests/a.test.ts') });
    const app = project.path('app');
    const { uncollected } = await inventoryOf(project, { projectRoot: app, configDir: app });
    expect(filesOf(uncollected)).toEqual(['tests/a.test.ts']);
  });

  test('are excluded by another config, which is loaded only for their sake', async () => {
    const project = new Project({
      'playwright.config.ts': "import './playwright.base.config';",
      'playwright.base.config.ts': config(),
      'visual.config.ts': config(),
      'vite.config.ts': 'export default {};',
      ...specs('tests/a.spec.ts'),
    });
    const asked = [];
    async function otherConfigs(file) {
      asked.push(file);
      return rulesOf({ testMatch: [{ glob: 'look.test.ts' }] });
    }
    await inventoryOf(project, { otherConfigs });
    expect(asked).toEqual([]);

    project.write(specs('tests/look.test.ts', 'tests/lost.test.ts'));
    const { uncollected, excluded } = await inventoryOf(project, { otherConfigs });
    expect(asked).toEqual([project.path('visual.config.ts')]);
    expect(excluded).toEqual([{ file: 'tests/look.test.ts', reason: 'collected by visual.config.ts' }]);
    expect(filesOf(uncollected)).toEqual(['tests/lost.test.ts']);
  });
});

describe('cache', () => {
  const spec = `${IMPORT}import { name } from '@/name';\nimport { more } from 'more';
test(name + more + process.env.SUFFIX, () => {});`;
  const tsconfig = (folder) => JSON.stringify({ compilerOptions: { paths: { '@/*': [`./${folder}/*`] } } });
  const files = {
    'playwright.config.ts': config(),
    'tests/a.spec.ts': spec,
    'tests/b.spec.ts': spec,
    'tsconfig.json': tsconfig('one'),
    'one/name.ts': "export { name } from './inner';",
    'one/inner.ts': "export const name = 'one';",
    'two/name.ts': "export const name = 'two';",
    'node_modules/more/index.js': "exports.more = '+';",
  };
  const base = { env: { SUFFIX: '1' }, rules: { ...rulesOf({}), playwrightVersion: '1.60.0' } };

  test.each([
    ['a spec', { 'tests/b.spec.ts': `\n${spec}` }],
    ['an indirect import', { 'one/inner.ts': "export const name = 'edited';" }],
    ['a package', { 'node_modules/more/index.js': "exports.more = '-';" }],
    ['a new file that shadows an import', { 'one/inner.js': "export const name = 'shadow';" }],
    ['the tsconfig', { 'tsconfig.json': tsconfig('two') }],
    ['the module type', { 'package.json': '{ "type": "module" }' }],
    ['the environment', {}, { env: { SUFFIX: '2' } }],
    ["Playwright's version", {}, { rules: rulesOf({}) }],
  ])('notices a change to %s', async (_, edits, options = {}) => {
    const project = new Project(files);
    const before = await inventoryOf(project, { ...base, cache: true });
    project.write(edits);
    const expected = await inventoryOf(project, { ...base, ...options });
    expect(expected.leaves).not.toEqual(before.leaves);
    // A narrowed run stores the new facts about a shared module, which must not revive the other spec's old reading.
    await inventoryOf(project, { ...base, ...options, cache: true, paths: ['tests/a.spec.ts'] });
    expect(await inventoryOf(project, { ...base, ...options, cache: true })).toEqual(expected);
  });

  test('is a miss when it is damaged or cannot be written', async () => {
    const project = new Project(files);
    const expected = await inventoryOf(project, { ...base, cache: true });
    const folder = 'node_modules/.cache/leafproof';
    const [name] = fs.readdirSync(project.path(folder));
    project.write({ [`${folder}/${name}`]: project.read(`${folder}/${name}`).replaceAll('one+1', 'wrong') });
    expect(await inventoryOf(project, { ...base, cache: true })).toEqual(expected);
    project.remove(folder);
    project.write({ [folder]: 'a file in its place' });
    expect(await inventoryOf(project, { ...base, cache: true })).toEqual(expected);
  });
});
