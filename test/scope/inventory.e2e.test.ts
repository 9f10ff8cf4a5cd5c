import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { leafLines, listWithPlaywright } from '../support/listing.js';
import { config, IMPORT, Project } from '../support/project.js';

const SPEC = `${IMPORT}test('works', () => {});\n`;
const specs = (...files) => Object.fromEntries(files.map((file) => [file, SPEC]));

const filesOf = (items) => items.map(({ file }) => file);

describe('collection', () => {
  async function expectSameAsPlaywright(project, count) {
    const [listed, scope] = await Promise.all([listWithPlaywright(project), project.json(['scope'])]);
    expect(leafLines(scope.leaves)).toEqual(leafLines(listed));
    expect(listed).toHaveLength(count);
  }

  test("follows Playwright's reading of .gitignore", async () => {
    const project = new Project({
      'playwright.config.ts': 'export default {};',
      '.gitignore':
        '# note\r\nbuild/\r\n*.old.spec.ts\r\n!keep.old.spec.ts\r\n/top.spec.ts\r\nout\r\n!out/in/a.spec.ts',
      'sub/.gitignore': 'local.spec.ts',
      ...specs('a.spec.ts', 'build/a.spec.ts', 'x.old.spec.ts', 'keep.old.spec.ts', 'top.spec.ts', 'sub/top.spec.ts'),
      ...specs('local.spec.ts', 'sub/local.spec.ts', 'out/a.spec.ts', 'out/in/a.spec.ts'),
    });
    await expectSameAsPlaywright(project, 5);
  });

  test('a linked testDir, links, letter case and absolute globs', async () => {
    const project = new Project({
      'playwright.config.ts': config(`testIgnore: __dirname + '/tests/drafts/**'`),
      ...specs('real/a.spec.ts', 'real/B.SPEC.ts', 'real/c.spec.TS', 'real/.dot/a.test.ts', 'real/drafts/a.spec.ts'),
      ...specs('real/sub/drafts/a.spec.ts', 'real/node_modules/a.spec.ts', 'elsewhere/a.spec.ts'),
    });
    fs.symlinkSync('real', project.path('tests'));
    fs.symlinkSync('../elsewhere', project.path('real/folder'));
    fs.symlinkSync('a.spec.ts', project.path('real/link.spec.ts'));
    fs.symlinkSync(new Project(specs('shared/a.spec.ts')).path('shared'), project.path('real/outside'));
    await expectSameAsPlaywright(project, 4);
    const { uncollected, excluded } = await project.json(['scope']);
    expect(filesOf(uncollected)).toEqual(['tests/c.spec.TS', 'tests/folder/a.spec.ts', 'tests/outside/a.spec.ts']);
    expect(filesOf(excluded)).toEqual(['tests/drafts/a.spec.ts']);
  });
});

test('the cache spares a warm run from loading Babel', async () => {
  const project = new Project({
    'playwright.config.ts': config(),
    ...specs('tests/a.spec.ts'),
    'spy.cjs': `process.on('exit', () => Object.keys(require.cache).some((file) => file.includes('@babel/parser'))
        && require('node:fs').writeFileSync(__dirname + '/parsed', ''));`,
  });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(project.path('spy.cjs'))}` };
  const cold = await project.json(['scope'], env);
  project.remove('parsed');
  expect(await project.json(['scope'], env)).toEqual(cold);
  expect(fs.existsSync(project.path('parsed'))).toBe(false);
});
