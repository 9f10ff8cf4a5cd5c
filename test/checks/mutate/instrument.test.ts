import vm from 'node:vm';
import { expect, test } from 'vitest';
import { instrument } from '../../../src/checks/mutate/instrument.js';
import { inShard, onePerLine } from '../../../src/checks/mutate/selection.js';
import { linesOfDiff } from '../../../src/checks/mutate/targets.js';
import { diskTree } from '../../../src/scope/source-tree.js';

function made(files, { lines = undefined as number[] | undefined, all = false, others = {} } = {}) {
  const texts = { ...files, ...others };
  const tree = { ...diskTree, readText: (file) => texts[file.slice('/app/'.length)] };
  const chosen = Object.keys(files).map((file) => ({ file, lines: lines && new Set(lines) }));
  return instrument(tree, '/app', { chosen, product: Object.keys(texts) }, all);
}
const shown = (mutants) => mutants.map(({ line, original, replacement }) => `${line}: ${original} > ${replacement}`);

const CART = `function total(price, count) {
  if (count >= 10) {
    return price * count - 5;
  }
  return 'none';
}`;

test('takes the likeliest mutant of each line', async () => {
  const { candidates } = await made({ 'cart.js': CART });
  expect(shown(onePerLine(candidates)).slice(1)).toEqual([
    '2: count >= 10 > false',
    '3: price * count - 5 > price * count + 5',
    `5: 'none' > ""`,
  ]);
});

test('a BOM and CRLF change no mutant', async () => {
  const saved = await made({ 'cart.js': `\uFEFF${CART.replaceAll('\n', '\r\n')}` });
  const withLf = saved.candidates.map((each) => ({ ...each, original: each.original.replaceAll('\r', '') }));
  expect(withLf).toEqual((await made({ 'cart.js': CART })).candidates);
});

test('each id switches one mutant, across files', async () => {
  const { overlay, candidates } = await made({ 'a.js': 'var a = 6 + 2;', 'b.js': 'var b = 6 * 2;' });
  const values = candidates.map(({ id }) =>
    vm.runInNewContext(`${[...overlay.values()].join('\n')}; a + ' ' + b`, { __stryker__: { activeMutant: id } }),
  );
  expect(values).toEqual(['4 12', '8 3']);
});

test('a changed line takes the expression that it is part of, but not the block', async () => {
  const text = 'function f(a, b) {\n  g(a - 1);\n  return a +\n    b;\n}';
  expect((await made({ 'f.js': text }, { lines: [4] })).candidates.map(({ replacement }) => replacement)).toEqual([
    'a - b',
  ]);
});

test('logging is mutated only with all, and what looks like it always', async () => {
  const files = { 'a.js': `if (debug) {\n  this.logger.info('a' + b);\n}\ndialog.error('x');\nMath.log(a + b);` };
  expect((await made(files)).candidates.map(({ line }) => line)).toEqual([4, 5]);
  expect(new Set((await made(files, { all: true })).candidates.map(({ line }) => line))).toEqual(new Set([1, 2, 4, 5]));
});

test.for([
  ['a.ts', `import a from 'a';\ntype T = 'x' | 'y';\nimport('./b.js');\nnew URL('./w.js', import.meta.url);`],
  ['a.vue', `<script setup>\ndefineProps({ a: { default: 'x' } });\ndefineEmits(['go']);\n</script>`],
  [
    'app/page.tsx',
    `import { Inter } from 'next/font/google';\nInter({ subsets: ['latin'] });\nexport const dynamic = 'auto';`,
  ],
])('leaves what the build reads in %s', async ([file, text]) => {
  expect(await made({ [file]: text }, { all: true })).toMatchObject({ candidates: [], problems: [] });
});

test('places mutants in a component by the lines of the file', async () => {
  const files = {
    'a.vue': '<template>\n  <p>{{ n }}</p>\n</template>\n<script setup lang="ts">\nconst n: number = 1 + 2;\n</script>',
    'b.html': '<!doctype html>\n<p>Total</p>\n<script>show(3 * 4)</script>\n',
    'c.jsx': 'export function C({ n }) { return <p>{n - 1}</p>; }',
  };
  expect(shown(onePerLine((await made(files)).candidates))).toEqual([
    '5: 1 + 2 > 1 - 2',
    '3: 3 * 4 > 3 / 4',
    '1: n - 1 > n + 1',
  ]);
  expect(shown((await made(files, { lines: [5] })).candidates)).toEqual(['5: 1 + 2 > 1 - 2']);
});

test('turns type checks off where a mutant is, and where its types are used', async () => {
  const { overlay } = await made(
    { 'a.ts': 'export const a = { n: 1 };' },
    { others: { 'b.ts': 'a.n;', 'c.js': 'a;' } },
  );
  expect([...overlay].map(([file, text]) => [file, text.split('\n')[0].endsWith('// @ts-nocheck')])).toEqual([
    ['a.ts', true],
    ['b.ts', true],
  ]);
});

test("keeps a disable comment's reason", async () => {
  const { candidates } = await made({ 'a.js': '// Stryker disable next-line all: cosmetic\nf(1 + 2);\nf(3 + 4);' });
  expect(candidates.map(({ reason }) => reason)).toEqual(['cosmetic', undefined]);
});

test('names other languages, and reports a script that does not parse', async () => {
  const { notMutated, problems } = await made({ 'a.py': 'x = 1', 'b.html': '<p>{% if %}</div>', 'c.js': 'let = ;' });
  expect(notMutated).toEqual(['a.py', 'b.html']);
  expect(problems).toMatchObject([{ kind: 'run-error', file: 'c.js' }]);
});

test('names a component in which only the template changed', async () => {
  const files = { 'a.vue': '<template>{{ n + 1 }}</template>\n<script setup>\nconst n = 1 + 2;\n</script>' };
  expect((await made(files, { lines: [1] })).notMutated).toEqual(['a.vue']);
  expect((await made(files, { lines: [3] })).notMutated).toEqual([]);
});

test.for([1, 2, 3, 7])('%i shards hold each mutant once, and split no line', async (total) => {
  const { candidates } = await made({ 'a.js': CART, 'b.js': CART });
  const shards = Array.from({ length: total }, (_, at) => inShard(candidates, { current: at + 1, total }));
  expect(shards.flat().toSorted((a, b) => +a.id - +b.id)).toEqual(candidates);
  expect(new Set(shards.flatMap(onePerLine))).toEqual(new Set(onePerLine(candidates)));
});

test('reads the new lines of a diff, and none for a removal', () => {
  const diff = '@@ -1 +1 @@\n-a\n+@@ -1 +9 @@\n@@ -4,2 +3,0 @@ f\n-b\n-c\n@@ -8,0 +7,2 @@\n+d\n+e';
  expect([...linesOfDiff(diff)]).toEqual([1, 7, 8]);
});
