import { describe, expect, test } from 'vitest';
import { config, IMPORT, Project } from '../support/project.js';

const STORE = `import fs from 'node:fs';
  export const count = () => (fs.existsSync('items.log') ? fs.readFileSync('items.log').length : 0);
  export const add = () => { fs.appendFileSync('items.log', 'x'); return count(); };`;
const spec = (...scaffolds) =>
  `${IMPORT}import { add, count } from '../src/store';\n${scaffolds
    .map(([title, body]) => `test.skip('${title}', () => { ${body}; });`)
    .join('\n')}`;
const titles = (items) => items.map(({ kind = 'red', titlePath }) => `${kind} ${titlePath}`).sort();

describe.concurrent('red with shared state', () => {
  test('runs a few scaffolds alone, which finds one with leftovers on both sides', async ({ onTestFinished }) => {
    const adds = 'expect(add()).toBe(9)';
    const files = {
      'src/store.ts': STORE,
      'tests/a.spec.ts': spec(['before', adds], ['empty', 'expect(count()).toBe(0)'], ['after', adds]),
    };
    const { findings, scaffolds } = await new Project(files, onTestFinished).json(['red']);
    expect(titles([...findings, ...scaffolds])).toEqual(['not-red empty', 'red after', 'red before']);
    expect(findings[0].cause).toContain('passes alone');
  });

  test('reverses many across files, and keeps one that only passes on leftovers', async ({ onTestFinished }) => {
    const steady = 'expect(count() < 0).toBe(true)';
    const files = {
      'playwright.config.ts': config("workers: 1, projects: [{ name: 'shop' }]"),
      'src/store.ts': STORE,
      'tests/a.spec.ts': spec(['one', 'expect(count()).toBe(1)'], ['adds', `add(); ${steady}`], ['x', steady]),
      'tests/b.spec.ts': spec(['y', steady], ['empty', 'expect(count()).toBe(0)']),
    };
    const { findings, scaffolds } = await new Project(files, onTestFinished).json(['red']);
    expect(titles([...findings, ...scaffolds])).toEqual(['not-red empty', 'red adds', 'red one', 'red x', 'red y']);
  });
});
