import fs from 'node:fs';
import { expect, it } from 'vitest';
import { IMPORT } from '../../support/project.js';
import { chore, setUp } from './set-up.js';

it('takes 120 ready sub-issues in one layer', async ({ onTestFinished }) => {
  const issues = Array.from({ length: 120 }, (_, index) => chore(`c${index}`));
  const { outside, dispatch, statuses, subjects } = await setUp(onTestFinished, issues);
  expect(await dispatch()).toMatchObject({ status: 'drained', layers: [issues.map(({ id }) => id)] });
  expect(new Set(statuses())).toEqual(new Set(['closed']));
  expect(await subjects()).toHaveLength(120);
  expect(fs.readdirSync(outside.root).filter((name) => name.startsWith('leafproof'))).toEqual([]);
});

it('judges each tag alone, in a built tree, and fails one that no test carries', async ({ onTestFinished }) => {
  const files = {
    '.gitignore': 'built.txt\n',
    'leafproof.config.json': JSON.stringify({ build: 'echo 2 > built.txt' }),
    'tests/s.spec.ts': `${IMPORT}import fs from 'node:fs';
        const built = () => Number(fs.readFileSync('built.txt', 'utf8'));
        test('pays @pay', () => { expect(built()).toBe(2); });
        test('ships @ship', () => { expect(built()).toBe(3); });
        test('is no scenario @payment', () => { expect(built()).toBe(4); });`,
  };
  for (const tag of ['@ship', '@nobody']) {
    const { dispatch } = await setUp(onTestFinished, [chore('a')], {}, { scenarios: ['@pay', tag] }, files);
    expect((await dispatch('--max-rounds=0', '--scenario-cmd=test -f built.txt')).failures).toMatchObject([
      { cause: 'scenarios', message: expect.stringMatching(`^scenario ${tag}: `) },
    ]);
  }
});
