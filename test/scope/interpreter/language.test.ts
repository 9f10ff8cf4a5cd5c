import vm from 'node:vm';
import { expect, test } from 'vitest';
import { read, summary } from './support.js';

// Node itself says what each of these comes to.
test.each([
  "[3, 1, 10].sort().concat([3, 1, 10].toSorted((a, b) => a - b)).join('|')",
  '[[1, [2]], 3].flat(2).flatMap((n) => [n, n * 2]).filter((n) => n % 2 === 0).reduce((a, n) => a + n, "")',
  '[1, 2, 3].find((n) => n > 1) + [1, 2, 3].findLastIndex((n) => n < 3) + `${[1].some(Boolean)}${[0].every(Boolean)}`',
  "Array.from({ length: 3 }, (_, i) => i + 1).join() + [...Array(2).keys()] + new Array(2).fill('x') + Array.from('ab')",
  '(() => { const a = [1, 2, 3, 4]; a.splice(1, 1, 9); a.unshift(a.pop()); a.length = 3; return a.reverse().at(-1); })()',
  "Object.entries({ b: 1, 2: 0, a: 2, 1: 0 }).map(([k, v]) => k + v).join('') + Object.values(Object.freeze({ x: 1 }))",
  "JSON.stringify({ ...Object.fromEntries([['a', [1, null]]]), ...Object.assign({}, { b: undefined }, { c: 'é' }) })",
  "JSON.parse('{\"a\":[1,2]}').a.map(String) + ['1', '2'].map(Number)",
  "'a-b c'.replace(/[- ](\\w)/g, (_, c) => c.toUpperCase()).padStart(5, '0').replaceAll('0', '$&1').split('').slice(1)",
  "/(?<n>\\d+)/.exec('v12').groups.n + 'a1b2'.match(/\\d/g) + [...'a1'.matchAll(/\\d/g)][0].index + new RegExp('a', 'i')",
  "[...new Set([1, 1, 2])] + [...new Map([['a', 1]]).set('b', 2)].join(';') + new Map([[1, 2]]).get(1)",
  "((s, ...v) => s.raw.join('_') + v)`a${1}b${2}` + String.raw`\\n${1}`",
  '(({ a = 1, b: [c, , ...d], ...rest }, e = 5, ...more) => [a, c, d, rest.z, e, more])({ b: [1, 2, 3], z: 4 })',
  "[null?.a.b, ({}).f?.(), { a: { b: 1 } }?.a?.['b'] ?? 2, 0 || 3, 1 && 4].join()",
  '(() => { class A { static n = 2; #p = 1; get p() { return this.#p; } m() { return A.n; } static { A.n++; } } class B extends A { q = this.p + 1; constructor() { super(); } m() { return super.m() + this.q; } } return [new B().m(), new B() instanceof A, B.name]; })()',
  '(() => { function P(n) { this.n = n; } P.prototype.m = function () { return this.n + arguments.length; }; return new P(1).m.call({ n: 2 }, 0) + new P(1).m.bind({ n: 5 }, 0)(0); })()',
  "(() => { let s = ''; a: for (let i = 0; i < 3; i++) { for (const j in [0, 1, 2]) { if (j == 1) continue a; if (i == 2) break a; s += i + j; } } return s; })()",
  "(() => { let s = '', i = 0; do { switch (i) { case 0: s += 'a'; case 1: s += 'b'; break; default: s += 'c'; } } while (++i < 3); return s; })()",
  "(() => { try { throw new Error('x'); } catch ({ message }) { return message; } finally { 0; } })()",
  '(() => { const fs = []; for (let i = 0; i < 2; i++) fs.push(() => i); for (var j = 0; j < 2; j++) fs.push(() => j); return fs.map((g) => g()); })()',
  '[...(function* () { yield 1; yield* [2, 3]; })()]',
  '(function fact(n) { return n < 2 ? 1 : n * fact(n - 1); })(6)',
  "[typeof null, typeof (() => {}), -'2', ~1, 2 ** 3, 'a' in { a: 1 }, 1n + 2n, (1.5).toFixed(2), Math.max(1, 2), `${{}}`]",
  "(() => { const o = { a: 1, get b() { return this.a; }, toString() { return 'o'; } }; o.c ??= 2; delete o.a; return o + Object.keys(o); })()",
])('computes %s', (expression) => {
  const title = `String(${expression})`;
  const { leaves, unresolved } = read(`test(${title}, f)`);
  expect(unresolved).toEqual([]);
  expect(leaves[0].titlePath).toEqual([vm.runInNewContext(title)]);
});

test.each([
  ["enum E { A, B, C = 'c' }; for (const v of Object.values(E)) test(`${v}`, f)", 'A B 0 1 c'],
  ["namespace N.M { export const a = 'x'; } test(N.M.a, f)", 'x'],
  ["class C { constructor(private n: string) {} add(this: C) { test(<string>this.n, f); } } new C('a').add()", 'a'],
  ["const step = () => f; class P { @step m() {} static n = 'a' as const } test(P.n!, f)", 'a'],
  ["import path from 'node:path'; test(path.basename(__filename) + path.posix.join('a', 'b'), f)", 'a.spec.tsa/b'],
  ["import { fileURLToPath } from 'url'; test(fileURLToPath(import.meta.url).slice(-7), f)", 'spec.ts'],
  ["import util from 'util'; test(util.format('a%d', 1), f)", 'a1'],
  ["const { describe } = test; describe('d', () => { describe(() => { test('a', f); }); })", 'd>a'],
  ["test.describe.serial.only('d', { tag: '@x' }, () => test.fail.only('a', {}, f))", 'd>a'],
  ["test.extend({ x: () => test('no', f) }).extend({})('a', f)", 'a'],
  ["Object.assign((t, g) => test(t + '!', g), test)('a', f)", 'a!'],
  ["const p = new Proxy(test, { get: (t, k) => Reflect.get(t, k) }); p('a', f); p.skip('b', f)", 'a b'],
  ["test.bind(null, 'a')(f); test.call(null, 'b', f); test.apply(null, ['c', f])", 'a b c'],
  ["function g(test) { test('no', f); } g(f); { const test = f; test('no', f); } test('a', f)", 'a'],
  ["test('a', () => test('no', f)); test.beforeAll(() => test('no', f))", 'a'],
  ["if (false) test('no', f); test('a', f); return; test('no', f)", 'a'],
  ["const n = await (async () => 'a')(); test(n, f)", 'a'],
])('lists %s', (source, expected) => {
  expect(summary(read(source))).toBe(expected);
});

test.each([
  ["test.skip('a', f)", { parked: 'skip' }],
  ["test.describe.fixme('d', () => test('a', f))", { parked: 'fixme' }],
  ["test('a', f); test.skip()", { parked: 'skip' }],
  ["test.describe('d', () => { test('a', f); test.fixme(1 < 2, 'why'); })", { parked: 'fixme' }],
  ["test.describe('d', () => test.skip()); test('a', f)", {}],
  ["test.skip(U, 'why'); test.skip(false); test.skip(() => true); if (U) test.skip(); test('a', f)", {}],
  ["(U ? test : test.skip)('a', f)", {}],
  ["test.fail.only('a', f)", { expectsFailure: true, only: true }],
  ["for (const n of [1]) test('a', f)", { computed: true }],
  ["const t = 'd'; test.describe(t, () => test('a', f))", { computed: true }],
  ['function add() { test(`a`, f); } add()', {}],
  ["import { P } from './page'; test('a', () => new P().open())", {}],
  ["import assert from 'node:assert'; test('a', ({ assert }) => assert.ok(1))", {}],
])('marks %s', (source, marks) => {
  const page = "import * as a from 'assert'; export class P { open() {} check() { this.same(); } same() { a.ok(1); } }";
  const [{ titlePath, at, tags, grepText, ...rest }] = read(source, { 'page.ts': page }).leaves;
  expect(rest).toEqual(marks);
});

test('builds tags and the grep text as Playwright does', () => {
  const [leaf] = read("test.describe('d @x', { tag: ['@y'] }, () => test('a', { tag: '@z' }, f))").leaves;
  expect(leaf).toMatchObject({ tags: ['@x', '@y', '@z'], grepText: 'd @x @y a @z' });
});
