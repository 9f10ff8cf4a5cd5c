import path from 'node:path';
import { expect, test } from 'vitest';
import { checkout, Project } from '../support/project.js';

test('the demo shows a green Playwright run, then the tests that it left out', async () => {
  const { code, stdout, stderr } = await new Project().node([path.join(checkout, 'scripts/demo.mjs')]);
  expect(code, stdout + stderr).toBe(0);
  const [, verdict] = stdout.split('(playwright exited 0)');
  for (const text of ['coupons › takes 10% off', 'coupons › takes 50% off', '.only', 'tests/refund.test.ts', 'FAILED'])
    expect(verdict).toContain(text);
});
