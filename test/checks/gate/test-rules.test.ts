import { expect, test } from 'vitest';
import { compareSides } from '../../../src/change/change.js';
import { alteredData, alteredTests } from '../../../src/checks/gate/test-rules.js';
import { type Files, sideOf } from '../../support/memory.js';

const spec = ({ declare = 'test', hook = '' } = {}): Files => ({
  'tests/a.spec.ts': `import { test } from '@playwright/test';
import { check } from '../support/check';
import { a } from '../src/a';
${hook}
${declare}('a', () => { check(a()); });`,
});
const helper = (matcher: string): Files => ({
  'support/check.ts': `import { expect } from './fixtures';\nexport const check = (n) => expect(n).${matcher};`,
});
const product = (value: number): Files => ({ 'src/a.ts': `export const a = () => ${value};` });
const HOOK = 'test.beforeEach(() => { globalThis.ready = true; });';

const BASE = { 'support/fixtures.ts': "export { expect } from '@playwright/test';", ...product(0) };
const RED = {
  ...BASE,
  ...spec({ declare: 'test.skip' }),
  ...helper('toBe(1)'),
  'tests/want.txt': '1',
  'tests/README.md': 'Notes',
  'tests/a.spec.ts-snapshots/page.md': '# One',
};

/** Git names a submodule that moved, and none of its files. */
async function changeOf(before: Files, after: Files, submodules: string[] = []) {
  const differing = Object.keys({ ...before, ...after }).filter((file) => before[file] !== after[file]);
  return compareSides(await sideOf(before), await sideOf(after), {
    files: [...differing, ...submodules],
    overSameProduct: true,
  });
}

async function causes(edits: Files, { laterRed, submodules }: { laterRed?: Files; submodules?: string[] } = {}) {
  const green = { ...RED, ...spec(), ...product(1), ...edits };
  const [red, sinceRed] = [await changeOf(BASE, RED), await changeOf(RED, green, submodules)];
  const others = laterRed ? [await changeOf({ ...RED, ...laterRed }, green)] : [];
  return [...alteredTests(red.added, sinceRed, others), ...alteredData(red, sinceRed, others)].map(
    ({ cause }) => cause,
  );
}

test.each<[string, Files, string[]]>([
  ['only the skip and the product', {}, []],
  ['notes among the tests', { 'tests/README.md': 'More' }, []],
  ['a helper outside the tests', helper('toBeDefined()'), ['its body or a helper differs']],
  ['a hook', spec({ hook: HOOK }), ['a hook or fixture differs']],
  ['data', { 'tests/want.txt': '0' }, ['its data in tests/want.txt differs']],
  [
    'a snapshot',
    { 'tests/a.spec.ts-snapshots/page.md': '' },
    ['its data in tests/a.spec.ts-snapshots/page.md differs'],
  ],
])('a green commit that changes %s', async (_, edits, expected) => {
  expect(await causes(edits)).toEqual(expected);
});

test('a later red commit may extend hooks and data, but not bend a helper', async () => {
  const extended = { ...spec({ hook: HOOK }), 'tests/want.txt': '1 2' };
  expect(await causes(extended, { laterRed: extended })).toEqual([]);
  const bent = helper('toBeDefined()');
  expect(await causes(bent, { laterRed: bent })).toEqual(['its body or a helper differs']);
});

test('a submodule may move only if it holds no test code', async () => {
  expect(await causes({}, { submodules: ['src'] })).toEqual([]);
  expect(await causes({}, { submodules: ['support'] })).toEqual(['its data in support differs']);
});
