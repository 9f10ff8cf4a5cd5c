import { expect, test } from 'vitest';
import { relativePath } from '../../src/model/paths.js';
import { createResolver } from '../../src/scope/modules/resolver.js';
import { diskTree } from '../../src/scope/source-tree.js';
import { config, followsTypeScript, Project } from '../support/project.js';
import { link, modules } from './modules.js';

const json = JSON.stringify;

test('finds the same module as Playwright does', async () => {
  const imports = {
    'tests/plain.spec.ts': [
      ...['./both', './typed.js', './folder', './with-main', './dotted.name', '../data', './c.cjs'],
      ...(followsTypeScript ? ['@/a'] : []),
      ...['@/deep/a', '@/late', 'exact', 'from-base', '@/pkg', 'ref/a'],
      ...['dual', 'dual/sub/x', 'legacy', 'linked', '#own', 'app/self'],
    ],
    'tests/module.spec.mts': ['dual', './m.mjs'],
    'tests/other/unmapped.spec.js': ['exact'],
    'tests/js/mapped.spec.js': ['~/a'],
  };
  const project = new Project({
    'playwright.config.ts': config(),
    'package.json': json({ name: 'app', imports: { '#own': './src/a.ts' }, exports: { './self': './src/exact.ts' } }),
    'tsconfig.json': `\uFEFF{ // note\r\n "extends": ["./absent", "${followsTypeScript ? 'shared' : 'shared/tsconfig.json'}"], "compilerOptions": { "baseUrl": "src", },
      "references": [{ "path": "./tsconfig.ref.json" }] }`,
    'tsconfig.ref.json': json({ compilerOptions: { paths: { 'ref/*': ['./other/*'] } } }),
    'node_modules/shared/tsconfig.json': json({
      compilerOptions: { paths: { '@/*': ['*', '../other/*'], '@/deep/*': ['../other/*'], exact: ['exact.ts'] } },
    }),
    'tests/js/jsconfig.json': json({ compilerOptions: { paths: { '~/*': ['../../src/*'] } } }),
    'tests/with-main/package.json': json({ main: 'entry.js' }),
    'src/pkg/package.json': json({ main: 'entry' }),
    'data.json': json('data.json'),
    'node_modules/dual/package.json': json({
      exports: { '.': { import: './i.mjs', require: './r.js' }, './sub/*': './lib/*.js' },
    }),
    'node_modules/legacy/package.json': json({ main: 'lib' }),
    'packages/linked/package.json': json({ main: 'main.ts' }),
    ...modules('tests/both.js', 'tests/both.ts', 'tests/typed.ts', 'tests/folder/index.ts', 'tests/dotted.name.ts'),
    ...modules('tests/with-main/entry.js', 'tests/with-main/index.js', 'tests/c.cts', 'tests/m.mts'),
    ...modules('src/a.ts', 'src/deep/a.ts', 'src/exact.ts', 'src/from-base.ts', 'src/pkg/entry.ts'),
    ...modules('other/a.ts', 'other/late.ts', 'packages/linked/main.ts', 'node_modules/exact/index.js'),
    ...modules(...['dual/i.mjs', 'dual/r.js', 'dual/lib/x.js', 'legacy/lib/index.js'].map((f) => `node_modules/${f}`)),
  });
  link(project, 'linked', 'packages/linked');
  const resolver = createResolver(diskTree);
  const ours = [];
  for (const [spec, specifiers] of Object.entries(imports)) {
    const lines = specifiers.map(
      (name, i) => `import m${i} from '${name}'; test('${spec} ${name} ' + m${i}, () => {});`,
    );
    project.write({ [spec]: `import { test } from '@playwright/test';\n${lines.join('\n')}` });
    const via = resolver.isEsm(project.path(spec)) ? 'import' : 'require';
    for (const name of specifiers)
      ours.push(`${spec} ${name} ${relativePath(project.root, resolver.resolve(name, project.path(spec), via) ?? '')}`);
  }

  const report = JSON.parse((await project.playwright(['--list', '--reporter=json'])).stdout);
  expect(report.errors).toEqual([]);
  expect(ours.sort()).toEqual(report.suites.flatMap((suite) => suite.specs.map((spec) => spec.title)).sort());
});
