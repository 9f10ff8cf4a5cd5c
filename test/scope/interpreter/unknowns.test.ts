import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, read, summary } from './support.js';

test.each([
  ["test(`${U}`, f); test('b', f)", 'b ?'],
  ['test(`${Date.now()}`, f); test(`${Math.random()}`, f)', '? ?'],
  ["test.describe(U, () => { test('a', f); test('b', f); })", '?'],
  ["test('a', { tag: U }, f)", '?'],
  ["test.describe('d', unknown)", '?'],
  ["if (U) test('a', f); U && test('b', f); U ? f() : test('c', f); U?.(test('d', f))", '? ? ? ?'],
  ["switch (U) { case 'x': test('a', f); } test('b', f)", 'b ?'],
  ["for (const x of U) test('a', f); U.forEach(() => test('b', f)); while (U) test('c', f)", '? ? ?'],
  ["test.describe('d', () => { test('a', f); if (U) return; test('b', f); }); test('c', f)", 'd>a c ?'],
  ["for (const x of ['a', 'b']) { if (x === 'a' && U) continue; test(x, f); }", 'b ?'],
  ["for (const x of ['a', 'b']) { test(x, f); if (U) break; } test('c', f)", 'a c ?'],
  ["while (true) { if (U) break; } test('a', f)", 'a'],
  ["try { if (U) throw 1; test('a', f); } catch { test('b', f); } test('c', f)", 'c ? ?'],
  ["try { unknown(); try { unknown(); } catch { test('a', f); } } catch {}", '?'],
  ["let t = 'a'; try { unknown(); t = 'b'; } catch {} test(t, f)", '?'],
  ["let t = 'a'; if (U) t = 'b'; test(t, f)", '?'],
  ["let a = 0, b = 0, c = 0; for (const x of U) { if (c) test('a', f); c = b; b = a; a = 1; }", '?'],
  ["const r = ['a']; if (U) r.push('b'); for (const x of r) test(x, f)", '?'],
  ['const r = { a: 1 }; if (U) r.b = 1; for (const x in r) test(x, f); test(JSON.stringify(r), f)', '? ?'],
  ["const r = { a: 'a' }; r[U] = 'b'; test(r.a, f); test({ a: 'a', ...U }.a, f)", '? ?'],
  ["const a = { n: 'a' }, b = { n: 'b' }; (U ? a : b).n = 'c'; test(a.n, f)", '?'],
  ["const r = [{ n: 'a' }]; r.filter(() => U).forEach((x) => { x.n = 'b'; }); test(r[0].n, f)", '?'],
  ["const r = [{ n: 'a' }], [x] = r; unknown(r); test(x.n, f)", '?'],
  ["const r = ['a']; unknown(() => r.pop()); r.forEach((x) => test(x, f))", '?'],
  ["const s = Object.freeze(new Set(['a'])); unknown(s); s.forEach((x) => test(x, f))", '?'],
  ["const pick = () => { if (U) return 'a'; return 'b'; }; test(pick(), f)", '?'],
  ["let t = 'a'; U?.[(t = 'b')]; test(t, f)", '?'],
  ["try { [...U]; } catch { test('a', f); }", '?'],
  ['test.skip(`${U}`, unknown(f))', '?'],
  ["eval('1'); expect(() => test('a', f)).not.toThrow()", '? ?'],
  ["require('@playwright/test').defineConfig({}).projects.forEach(() => test('a', f))", '?'],
  ['unknown(test)', '?'],
  ['unknown({ deep: [test.describe] }); unknown(() => test)', '? ?'],
  ["unknown(() => test('a', f)); setTimeout(() => test('b', f)); (async () => {})().then(() => test('c', f))", '? ? ?'],
  ["test.describe('d', async () => { test('a', f); await 1; test('b', f); }); test('c', f)", 'd>a c ?'],
  ["let t = test; t = (title) => test(title, f); t('a', f)", '? ?'],
  ["(U ? test : f)('a', f); (U ? test : test.describe)('b', f)", '? ?'],
  ["import { it } from './missing'; it('a', f); test('b', f)", 'b ?'],
  ["import { suite } from './missing'; suite()", '?'],
  ["import './missing'", '?'],
  [
    "const kit = {}; if (U) Object.defineProperty(kit, 'test', { get: () => test }); test.use({}); kit.test('a', f)",
    '?',
  ],
  ["let t = 'a'; JSON.stringify([new Proxy({}, { get: () => (t = 'b') })]); test(t, f)", '?'],
  ["test('a'.replace(Object.freeze(/a/g), 'b'), f)", '?'],
  ["JSON.parse('1', () => test('a', f))", '?'],
  ['const r = [1, 2]; for (const [i, x] of r.entries()) { test(`${x}`, f); r[i + 1] &&= 3; }', '1 ?'],
  ["let n = 'a'; const g = (function* () { yield n; })(); n = 'b'; for (const x of g) test(x, f)", '?'],
  ['try { null.x; } catch (error) { test(error.message, f); }', '?'],
  ["test('a', f); test('a', f)", 'a ?'],
  ["test('a', f); null.x; test('b', f)", 'a ?'],
  ["test(f.constructor('return 1')(), f); test(''.constructor.name, f); test([].__proto__.x.y, f)", '? ? ?'],
])('does not guess in %s', (source, expected) => {
  expect(summary(read(source))).toBe(expected);
});

test.each([
  "if (!U) throw new Error('set U'); test('a', f)",
  "if (U) { test.use({}); test.beforeEach(f); test.describe.configure({}); test.skip(U, `${U}`); } test('a', f)",
  "for (const x of U) console.log(x); U.split(',').map((x) => x.trim()); test('a', f)",
  "for (const { n } of [{ n: 'a', url: U, at: Date.now() }]) test(n, f)",
  "const r = [{ n: 'a' }]; console.log(r, test); test.use({ r }); expect(r).toBeTruthy(); test(r[0].n, f)",
  "const r = Object.freeze(['a']); unknown(r, [...r]); test(r[0], f)",
  "const r = { n: 'a' }; if (U) r.other = 1; test({ ...r, ...(U && { x: 1 }) }.n, f)",
  "test('a', { annotation: U, ...(U ? { annotation: U } : {}) }, unknown(async () => { test.info(); }))",
  "(U ? test : test.skip)('a', f)",
  "test[U ? 'skip' : 'only']('a', f)",
  "(U ? test.describe : test.describe.skip)(() => test('a', f))",
  "let t = test; if (U) t = test.extend({}); t.extend({}).describe(() => t('a', f))",
  "try { require('./missing'); } catch {} test('a', f)",
  "import { helper } from './missing'; helper(); test('a', f)",
  "const walk = (n) => { if (U) { walk(n + 1); walk(n + 2); } }; walk(0); test('a', f)",
  "function* ids() { let n = 0; while (true) yield n++; } ids().next(); test('a', f)",
  "if (U) test.describe('empty', f); test('a', f)",
])('stays silent on %s', (source) => {
  expect(summary(read(source))).toBe('a');
});

test('says where the registration is, and where the unknown arose', () => {
  expect(read('\n  test(U, f)').unresolved).toEqual([
    {
      at: { file: path.join(ROOT, 'a.spec.ts'), line: 3, column: 3 },
      reason: 'the title depends on process.env.U (a.spec.ts:1)',
    },
  ]);
});

test('takes given environment variables as constants', () => {
  expect(summary(read('test(U, f); test(process.env.V, f)', {}, { env: { U: 'a' } }))).toBe('a ?');
});

test('reports a syntax error', () => {
  expect(read("test('a', (").unresolved).toMatchObject([{ at: { line: 2, column: 12 }, syntaxError: true }]);
});
