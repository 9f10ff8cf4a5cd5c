import { expect, test } from 'vitest';
import { createSuiteMemory } from '../../src/scope/suite-memory.js';
import { type Files, rulesOf, sideOf } from '../support/memory.js';
import { ROUNDS, SEED } from '../support/seeds.js';

const IMPORT = "import { test } from '@playwright/test';\n";
const titled = (title: string): string => `export const title = '${title}';`;

/** The texts that each file can have. Undefined leaves it out. */
const VARIANTS: Record<string, (string | undefined)[]> = {
  'tests/a.spec.ts': [`${IMPORT}import { title } from '../lib/title';\ntest(title, () => {});`, undefined],
  'tests/b.spec.ts': [`${IMPORT}test('b @slow', () => {});`, `${IMPORT}\ntest.skip('b', () => {});`],
  'tests/.gitignore': [undefined, 'b.spec.ts'],
  // The first of these that exists is the one imported.
  'lib/title.js': [undefined, titled('script')],
  'lib/title.ts': [titled('one'), titled('two'), undefined],
  'package.json': ['{}', '{"type":"module"}'],
};
const RULES = [
  rulesOf({}, { respectGitIgnore: true }),
  rulesOf({}, { grepInvert: [{ source: '@slow', flags: '' }] }),
  { ...rulesOf(), tags: ['@all'] },
];

test('each version of a suite reads as it would with no memory of the others', async () => {
  let state = SEED;
  function pick<T>(choices: T[]): T {
    state = (state * 48271) % 2147483647;
    return choices[state % choices.length] as T;
  }
  const memory = createSuiteMemory();
  const texts = Object.fromEntries(Object.entries(VARIANTS).map(([file, [first]]) => [file, first]));
  let rules = pick(RULES);
  for (let round = 0; round < 150 * ROUNDS; round++) {
    const [file, variants] = pick(Object.entries(VARIANTS));
    texts[file] = pick(variants);
    if (round % 10 === 0) rules = pick(RULES);
    const files = Object.fromEntries(Object.entries(texts).filter(([, text]) => text !== undefined)) as Files;
    const [remembered, fresh] = [await sideOf(files, { rules, memory }), await sideOf(files, { rules })];
    expect(remembered.inventory).toEqual(fresh.inventory);
    expect(remembered.imports).toEqual(fresh.imports);
  }
});

test('versions share the leaves of an unchanged spec', async () => {
  const memory = createSuiteMemory();
  const kept = { 'tests/a.spec.ts': `${IMPORT}test('a', () => {});` };
  const before = await sideOf(kept, { memory });
  const after = await sideOf({ ...kept, 'tests/b.spec.ts': `${IMPORT}test('b', () => {});` }, { memory });
  expect(after.inventory.leaves.map(({ titlePath }) => titlePath)).toEqual([['a'], ['b']]);
  expect(after.inventory.leaves[0]).toBe(before.inventory.leaves[0]);
});
