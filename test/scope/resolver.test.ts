import { expect, test } from 'vitest';
import { relativePath } from '../../src/model/paths.js';
import { createResolver } from '../../src/scope/modules/resolver.js';
import { diskTree } from '../../src/scope/source-tree.js';
import { hashSources, hashText } from '../../src/scope/sources.js';
import { Project } from '../support/project.js';
import { link, modules } from './modules.js';

const json = JSON.stringify;

test('a named tsconfig replaces the nearest, and a broken or circular one does no harm', () => {
  const project = new Project({
    'tsconfig.json': '{ broken',
    'named.json': json({ extends: './named.json', compilerOptions: { paths: { a: ['./a.ts'] } } }),
    'a.ts': '',
  });
  const resolve = (name, options?) => createResolver(diskTree, options).resolve(name, project.path('b.ts'), 'require');
  expect(resolve('a', { tsconfig: project.path('named.json') })).toBe(project.path('a.ts'));
  expect(resolve('./a')).toBe(project.path('a.ts'));
  expect(['a', './absent', 'fs', 'node:fs'].filter((name) => resolve(name))).toEqual([]);
});

test('sources are the roots and all local files that they import', () => {
  const imported = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'deep', 'playwright/own'].map((name) => `${name}.ts`);
  const project = new Project({
    ...modules(...imported, 'unused.ts', 'node_modules/installed/index.js', 'packages/linked/index.js'),
    'a.ts': "export * from './deep'; import './root.spec';",
    'rows.json': '[]',
    'tsconfig.json': json({ compilerOptions: { baseUrl: '.' } }),
    'root.spec.ts': `import { test } from '@playwright/test'; import 'leafproof/reporter'; import 'installed';
      import {
        a } from
        "./a";
      const text = 'copied from '; import './b';
      import own from 'playwright/own'; import linked from 'linked'; import g = require('./g');
      test('t', async () => {
        require( /* why */ './c'); await import(\`./d\`); require('./rows.json'); Array.from('./unused');
        await import( // why
          './e'); createRequire(import.meta.url)('./f');
      });`,
  });
  link(project, 'linked', 'packages/linked');
  const hashes = hashSources(
    diskTree,
    createResolver(diskTree),
    ['root.spec.ts', 'gone.ts'].map((f) => project.path(f)),
  );
  expect([...hashes.keys()].map((file) => relativePath(project.root, file)).sort()).toEqual(
    [...imported, 'root.spec.ts', 'rows.json', 'tsconfig.json', 'packages/linked/index.js'].sort(),
  );
  expect(hashes.get(project.path('rows.json'))).toBe(hashText('[]'));
});

test('a hash follows the content but not the line endings', () => {
  expect(hashText('a\r\nb\r\n')).toBe(hashText('a\nb\n'));
  expect(hashText('a\nb\n')).not.toBe(hashText('a\nc\n'));
});
