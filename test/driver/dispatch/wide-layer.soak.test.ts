import fs from 'node:fs';
import { expect, it } from 'vitest';
import { chore, setUp } from './set-up.js';

it('takes 120 ready sub-issues in one layer', async ({ onTestFinished }) => {
  const issues = Array.from({ length: 120 }, (_, index) => chore(`c${index}`));
  const { outside, dispatch, statuses, subjects } = await setUp(onTestFinished, issues);
  expect(await dispatch()).toMatchObject({ status: 'drained', layers: [issues.map(({ id }) => id)] });
  expect(new Set(statuses())).toEqual(new Set(['closed']));
  expect(await subjects()).toHaveLength(120);
  expect(fs.readdirSync(outside.root).filter((name) => name.startsWith('leafproof'))).toEqual([]);
});
