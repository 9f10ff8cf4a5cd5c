import { describe, expect, test } from 'vitest';
import { config, IMPORT, Project } from '../../support/project.js';

const spec = (name, check, title = name) => ({
  [`tests/${name}.spec.js`]: `${IMPORT}import fs from 'node:fs';\nimport { cart } from '../src/cart.js';
test('${title}', () => { ${check}; });`,
});
const cart = (methods) => ({ 'src/cart.js': `export const cart = new (class { ${methods} })();` });

/** Commits `base` and then each step, and gives the gate's verdict. */
async function gateOn({ onTestFinished }, base, ...steps: [string, object, string?][]) {
  const files = { 'package.json': '{"type":"module"}', 'playwright.config.js': config('workers: 1'), ...base };
  const project = new Project(files, onTestFinished);
  await project.commit('start');
  await project.git('checkout', '-qb', 'work');
  for (const [message, edits, removed] of steps) {
    project.write(edits);
    if (removed) project.remove(removed);
    await project.commit(message);
  }
  return project.json(['gate', '--base', 'main']);
}

describe.concurrent('red and green commits', { timeout: 180_000 }, () => {
  test('may stub a method, and rename the test after green', async (context) => {
    const check = 'expect(cart.total()).toBe(42)';
    const verdict = await gateOn(
      context,
      cart(''),
      ['test(red): total', { ...spec('total', check), ...cart('total() { return 0; }') }],
      ['feat(green): total', cart('total() { return 42; }')],
      ['Rename', spec('price', check, 'adds up'), 'tests/total.spec.js'],
    );
    expect(verdict).toMatchObject({ outcome: 'pass', findings: [], counts: { owed: 1, proven: 1 } });
  });

  test('may not break the product to restore it, nor go green by config or old data', async (context) => {
    const methods = (a, b, real) => cart(`a() { return ${a}; } b() { return ${b}; } real() { return ${real}; }`);
    const tests = {
      ...spec('broken-before', 'expect(cart.a()).toBe(1)'),
      ...spec('broken-in-red', 'expect(cart.b()).toBe(1)'),
      ...spec('by-config', 'expect(typeof cart.real()).toBe(test.info().config.metadata.type)'),
      ...spec('by-data', "expect(typeof cart.a()).toBe(fs.readFileSync('tests/old.txt', 'utf8'))"),
      ...spec('honest', 'expect(cart.real()).toBe(1)'),
    };
    const easier = {
      'playwright.config.js': config("workers: 1, metadata: { type: 'number' }"),
      'tests/old.txt': 'number',
    };
    const { findings } = await gateOn(
      context,
      { ...methods(1, 1, 0), 'tests/old.txt': 'string' },
      ['Prepare', methods(0, 1, 0)],
      ['test(red): all', { ...tests, ...methods(0, 0, 0) }],
      ['feat(green): all', { ...methods(1, 1, 1), ...easier }],
    );
    const notRed = findings.filter(({ kind }) => kind === 'not-red').map(({ titlePath }) => titlePath[0]);
    expect(notRed.sort()).toEqual(['broken-before', 'broken-in-red', 'by-config', 'by-data']);
  });

  test('may not swap the feature for a hook after green', async (context) => {
    const tests = spec('total', 'expect(cart.total()).toBe(42)');
    const hooked = `${tests['tests/total.spec.js']}\ntest.beforeEach(() => { cart.total = () => 42; });`;
    const { findings } = await gateOn(
      context,
      cart('total() { return 0; }'),
      ['test(red): total', tests],
      ['feat(green): total', cart('total() { return 42; }')],
      ['Tidy', { ...cart('total() { return 1; }'), 'tests/total.spec.js': hooked }],
    );
    expect(findings).toContainEqual(expect.objectContaining({ kind: 'not-red', severity: 'error' }));
  });
});
