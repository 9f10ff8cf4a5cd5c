import { describe, expect, it } from 'vitest';
import { config, IMPORT, Project } from '../support/project.js';

const range = (length, item) => Array.from({ length }, (_, index) => item(index));

describe('thousands at once', () => {
  it('runs exactly the named specs, though no command line on Windows could hold them', async ({ onTestFinished }) => {
    const specs = range(120, (n) => `tests/${'long-'.repeat(46)}${n >> 1}/${'(name)'.repeat(20)}${n}.spec.js`);
    const passing = `${IMPORT}test('adds', () => expect(1 + 1).toBe(2));`;
    const project = new Project(
      {
        'playwright.config.ts': config(),
        ...Object.fromEntries(specs.map((spec, n) => [spec, n === 0 ? 'throw new Error("not named");' : passing])),
      },
      onTestFinished,
    );
    const verdict = await project.json(['run', ...specs.slice(1)]);
    expect(verdict).toMatchObject({ outcome: 'pass', counts: { proven: 119 } });
  });
});
