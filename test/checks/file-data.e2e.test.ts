import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { checkout, Project } from '../support/project.js';

const CONFIG = { 'playwright.config.ts': "export default { testDir: 'tests' };" };

test('rows that csv-parse hides are owed, watched, and may not run out', async () => {
  const project = new Project({
    ...CONFIG,
    'tests/input.csv': 'name,value\npears,2\nplums,3\n',
    'tests/rows.spec.ts': `import fs from 'node:fs';
      import path from 'node:path';
      import { expect, test } from '@playwright/test';
      import { parse } from 'csv-parse/sync';
      test('own', () => expect(process.pid).toBeGreaterThan(0));
      for (const row of parse(fs.readFileSync(path.join(__dirname, 'input.csv')), { columns: true }))
        test(\`sells \${row.name}\`, () => expect(Number(row.value)).toBeGreaterThan(1));`,
  });
  fs.cpSync(path.join(checkout, 'node_modules/csv-parse'), project.path('node_modules/csv-parse'), { recursive: true });
  await project.commit('Add rows');
  const kinds = async () => (await project.json(['verify'])).findings.map(({ kind }) => kind);

  await project.record(['--grep-invert=plums']);
  expect(await kinds()).toEqual(['not-run']);
  await project.record();
  expect(await kinds()).toEqual([]);
  project.write({ 'tests/input.csv': 'name,value\n' });
  expect(await kinds()).toEqual(expect.arrayContaining(['unresolved', expect.stringContaining('stale')]));
});

test('an ignored data file may be written by the global setup, and not after the run', async () => {
  const project = new Project({
    'playwright.config.ts': "export default { testDir: 'tests', globalSetup: './setup.ts' };",
    '.gitignore': 'node_modules\ntest-results\n*.csv\n',
    'setup.ts':
      "import fs from 'node:fs'; export default () => fs.writeFileSync(__dirname + '/tests/a.csv', 'pears,2');",
    'tests/rows.spec.ts': `import fs from 'node:fs';
      import { expect, test } from '@playwright/test';
      const [name, value] = fs.readFileSync(__dirname + '/a.csv', 'utf8').split(',');
      test(name, () => expect(Number(value) * process.pid).toBeGreaterThan(0));`,
  });
  await project.commit('Add rows');
  await project.record();
  expect((await project.json(['verify'])).findings).toEqual([]);
  project.write({ 'tests/a.csv': 'pears,0' });
  expect((await project.json(['verify'])).findings).toMatchObject([{ kind: 'unresolved', file: 'tests/a.csv' }]);
});

test('a feature that is newer than the generated specs is reported', async () => {
  const spec = 'tests/features/a.feature.spec.js';
  const project = new Project({
    ...CONFIG,
    'features/a.feature': 'Feature: a',
    [spec]: "// Generated from: features/a.feature\nimport { test } from 'playwright-bdd';\ntest('one', () => {});",
  });
  expect(await project.json(['scope'])).toMatchObject({ leaves: [{ titlePath: ['one'] }], unresolved: [] });
  project.write({ 'features/more/b.feature': 'Feature: b' });
  expect((await project.json(['scope'])).unresolved).toMatchObject([
    { file: spec, reason: expect.stringContaining('features/more/b.feature') },
  ]);
});
