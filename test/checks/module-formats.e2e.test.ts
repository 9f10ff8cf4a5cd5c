import { describe, test } from 'vitest';
import { Project, rows } from '../support/project.js';

// How Playwright loads the config, the reporter and the specs differs by its version and by Node's.
describe.concurrent('a TypeScript project', () => {
  test.for(['commonjs', 'module'])('of type %s is judged by the reporter and by red', async (type, context) => {
    const { expect, onTestFinished } = context;
    const project = Project.fromFixture('consumer', onTestFinished);
    const imports = project.read('tests/price.spec.ts').split('\n\n')[0];
    project.write({ 'package.json': JSON.stringify({ type }) });
    expect(await project.playwright([], { VERIFY: '1' })).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/PASS/),
    });

    project.write({ 'tests/new.spec.ts': `${imports}\ntest.skip('discounts', () => expect(price(2)).toBe(18));` });
    const verdict = await project.json(['red', 'tests/new.spec.ts']);
    expect([verdict.outcome, rows(verdict)]).toEqual(['red-verified', []]);
  });
});
