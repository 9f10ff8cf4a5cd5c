import { describe, expect, test } from 'vitest';
import { Project, rows } from '../support/project.js';

const CHECKS = {
  async 'Playwright, then verify'(project, args) {
    const { code, stdout, stderr } = await project.playwright(args);
    expect(code, stdout + stderr).toBe(0);
    return project.json(['verify']);
  },
  run: (project, args) => project.json(['run', '--', ...args]),
};

describe.each(Object.keys(CHECKS))('%s, with Chromium and a web server', (name) => {
  test('passes a whole run', async () => {
    const verdict = await CHECKS[name](Project.fromFixture('browser'), []);
    expect(verdict).toMatchObject({ code: 0, outcome: 'pass', findings: [], counts: { owed: 2, proven: 2 } });
  });

  test('names the test that a filter hid', async () => {
    const verdict = await CHECKS[name](Project.fromFixture('browser'), ['--grep', '@smoke']);
    expect(rows(verdict)).toEqual(['not-run tests/cart.spec.ts']);
    expect(verdict).toMatchObject({ code: 1, outcome: 'failed', findings: [{ titlePath: ['empties the cart'] }] });
  });
});
