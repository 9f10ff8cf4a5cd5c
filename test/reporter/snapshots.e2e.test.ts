import { expect, test } from 'vitest';
import { config, IMPORT, Project } from '../support/project.js';

test("the config's snapshot options fail only the tests that compared nothing", async ({ onTestFinished }) => {
  const project = new Project(
    {
      'playwright.config.ts': config(`updateSnapshots: 'changed', snapshotPathTemplate: 'snapshots/{arg}{ext}',
        projects: [{ name: 'compares', grepInvert: /ignored/ }, { name: 'ignores', ignoreSnapshots: true }]`),
      'snapshots/total.txt': '12',
      'tests/a.spec.ts': `${IMPORT}
test('compared', () => expect(String(5 + 7)).toMatchSnapshot('total.txt'));
test('written', () => expect(String(5 + 8)).toMatchSnapshot('new.txt'));
test('ignored', () => expect(String(5 + 8), 'the total').toMatchSnapshot('total.txt'));
test('ignored, with no snapshot', () => expect(process.pid).toBeGreaterThan(0));`,
    },
    onTestFinished,
  );
  const { findings } = await project.json(['run']);
  const errors = findings.filter(({ severity }) => severity === 'error');
  expect(errors.map(({ kind, titlePath }) => `${kind} ${titlePath}`)).toEqual([
    'snapshots-not-compared written',
    'snapshots-not-compared ignored',
  ]);
});
