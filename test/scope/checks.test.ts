import { expect, test } from 'vitest';
import { inventoryOf } from '../support/memory.js';

const FILES = {
  'playwright.config.ts': '',
  'src/shop.ts': `import assert from 'node:assert';
    export const load = async () => ({ id: 7, lines: [] });
    export const charge = (amount) => { assert(amount > 0); return amount; };`,
  'tests/helpers.ts': `import { expect } from '@playwright/test';
    import { ok } from 'node:assert';
    export const checkTotal = (total) => { if (total !== undefined) expect(read()).toBe(total); };
    export class Basket {
      constructor(page) { this.total = page.getByRole('status'); }
      async shows(text) { await expect(this.total).toHaveText(text); }
      async isShown() { try { await expect(this.total).toBeVisible(); return true; } catch { return false; } }
      async open() { if (await this.total.isVisible()) return; await this.total.click(); await this.shows('0'); }
      async find(name) { if (await this.total.count()) return this.total.getByText(name); }
      isSound() { ok(this.total.id); }
    }`,
};
const HEAD = `import { test, expect } from '@playwright/test';
import assert from 'node:assert';
import { load, charge } from '../src/shop';
import { Basket, checkTotal } from './helpers';
const isMac = process.platform === 'darwin';
const token = process.env.TOKEN;
`;

async function checksOf(body, before = '') {
  const spec = `${HEAD}${before}\ntest('t', async ({ page, browserName, request, baseURL }, info) => {
const a = page.locator('a'), b = page.locator('b'), order = await load(), basket = new Basket(page);
${body}
});`;
  const { leaves, checks } = await inventoryOf({ ...FILES, 'tests/a.spec.ts': spec }, { checks: true });
  return leaves[0].checks.map((number) => checks[number]);
}

/** What is wrong with each check that has anything wrong. */
const faultsOf = async (body) =>
  (await checksOf(body)).flatMap(({ flaw, guard, caught, form }) => [
    ...(flaw ? [flaw.kind] : []),
    ...(caught && !caught.excused && form !== 'wait' ? [caught.retried ? 'retried' : 'swallowed'] : []),
    ...(guard && !guard.excused && form === 'expect' && !caught ? ['guarded'] : []),
  ]);

const A = 'await expect(a).toHaveText("1");';
const B = 'await expect(b).toHaveText("2");';

const FAULTY = {
  guarded: [
    'expect(Array.isArray(order.lines)).toBe(true); for (const line of order.lines) expect(line).toBe(1);',
    'expect(order.lines).toBeDefined(); for (const line of order.lines) expect(line).toBe(1);',
    'for (const line of order.lines) expect(line.discount).toBeUndefined();',
    'while (order.lines.length) expect(order.lines.pop()).toBe(1);',
    'setTimeout(() => { expect(order.id).toBe(1); }, 9);',
    `if (await a.isVisible()) { ${A} }`,
    `if (await a.isVisible().catch(() => false)) { await a.click(); ${B} }`,
    `if (await a.count() > 0) { ${A} } else expect(true).toBe(true);`,
    `if (await a.isVisible()) { ${A} } else console.log('none');`,
    '(await a.isVisible()) && expect(order.id).toBe(1);',
    'order.id ? expect(order.id).toBe(1) : null;',
    `switch (order.id) { case 1: ${A} break; default: }`,
    `if (order.lines.length === 0) return; ${A}`,
    `if (!process.env.TOKEN) return; ${A}`,
    `if (!token) return; ${A}`,
    `return; ${A}`,
    `if (false) { ${A} }`,
    `try { await a.waitFor(); } catch { return; } ${A}`,
    `for (const row of await a.all()) { ${B} }`,
    `const n = await a.count(); for (let i = 0; i < n; i++) { ${B} }`,
    `for (const n of [1]) { if (await a.nth(n).isHidden()) continue; ${B} }`,
    'order.lines?.forEach((line) => expect(line).toBe(1));',
    'const seen = []; page.on("request", (r) => seen.push(r)); for (const r of seen) expect(r.url()).toBe("/");',
    'page.on("dialog", (dialog) => expect(dialog.message()).toBe("Sure?"));',
    'await page.route("/api", (route) => expect(route.request().method()).toBe("POST"));',
    'try { await load(); } catch (error) { expect(error.message).toBe("no"); }',
    'await load().catch((error) => expect(error.message).toBe("no"));',
    `await test.step.skip('s', async () => { ${A} });`,
    `await test.step('s', async (step) => { step.skip(); ${A} });`,
    `if ((await request.get(baseURL)).ok()) { ${A} }`,
    `let found = false; if (await a.isVisible()) found = true; if (found) { ${A} }`,
    'if (order.id) await basket.shows("1");',
    `const helper = async () => { if (!charge(0)) return; ${A} }; await helper();`,
  ],
  swallowed: [
    `try { ${A} } catch (error) { test.info().annotations.push({ type: String(error) }); }`,
    `try { ${A} } catch {}`,
    `try { ${A} } catch (error) { console.log(error); }`,
    `try { ${A} } catch (error) { if (process.env.STRICT) throw error; }`,
    `let ok = true; try { ${A} } catch { ok = false; } console.log(ok);`,
    `try { ${A} } finally { return; }`,
    'await expect(a).toBeVisible().catch(() => {});',
    'await expect(a).toBeVisible().catch(() => false);',
    'const p = expect(a).toBeVisible(); await p.catch(console.error);',
    'await Promise.allSettled([expect(a).toBeVisible()]);',
    'await Promise.race([expect(a).toBeVisible(), page.waitForTimeout(9)]);',
    'await basket.isShown();',
    'try { assert.equal(order.id, 1); } catch {}',
  ],
  retried: [`for (let i = 0; i < 3; i++) { try { ${A} break; } catch {} }`],
  'cannot-fail': [
    'expect(await page.title()).toContain("");',
    'expect(order.id);',
    'await expect(a).toBeVisible;',
    'expect(a).toBeTruthy();',
    'expect(await a.first()).toBeDefined();',
    'expect(basket.total).not.toBeNull();',
    'expect(a.isVisible()).toBeTruthy();',
    'assert.ok(load());',
    'expect(order.id || true).toBe(true);',
    'expect(order.id).toBe(order.id);',
    'const id = order.id; const same = id; expect(id).toEqual(same);',
    'expect(order.lines.length).toBeGreaterThanOrEqual(0);',
    'const n = await a.count(); expect(n >= 0).toBeTruthy();',
    'await a.isVisible();',
    'await a.isHidden().catch(() => false);',
  ],
  'never-awaited': [
    'const later = async () => { await load(); expect(order.id).toBe(1); }; later();',
    'expect(a).toBeVisible();',
    'expect.poll(() => order.id).toBe(1);',
    'expect(load()).resolves.toBe(1);',
    'basket.shows("1");',
    '[a].forEach(async (each) => { await expect(each).toBeVisible(); });',
    `test.step('s', async () => { ${A} });`,
    'page.waitForURL("/done");',
  ],
};

test.for(Object.entries(FAULTY).flatMap(([fault, bodies]) => bodies.map((body) => [fault, body])))(
  '%s: %s',
  async ([fault, body]) => {
    expect(await faultsOf(body)).toEqual([fault]);
  },
);

test.for([
  `if (await a.isVisible()) { ${A} } else { ${B} }`,
  `if (await a.isVisible()) { ${A} } else throw new Error();`,
  `if (await a.isVisible()) { ${A} return; } ${B}`,
  `if (order.id === 1) { ${A} } if (order.id === 2) { ${B} }`,
  `switch (order.id) { case 1: ${A} break; default: ${B} }`,
  `if (browserName === 'webkit') { ${A} }`,
  `if (['webkit'].includes(browserName)) return; ${A}`,
  `if (info.project.name === 'phone') return; ${A}`,
  `if (test.info().project.name.includes('phone')) return; ${A}`,
  `if (isMac) { ${A} }`,
  `if (process.platform === 'win32' && (await a.isVisible())) { ${A} }`,
  `const size = page.viewportSize(); if (size.width < 500) { ${A} }`,
  'checkTotal(3);',
  'checkTotal(order.total);',
  `if (gte(await serverVersion(), '11')) { ${A} }`,
  'if (order.id) expect(true).toBe(false);',
  'if (order.id !== 7) expect(order.id).toBe(7);',
  'if (order.lines.length > 0) expect(order.lines).toEqual([]);',
  'try { await load(); expect(true).toBe(false); } catch (error) { expect(error.message).toBe("no"); }',
  'page.on("pageerror", (error) => expect(error).toBeUndefined());',
  `await expect(a).toHaveCount(2); for (const row of await a.all()) { ${B} }`,
  'expect(order.lines).toHaveLength(0); order.lines.forEach((line) => expect(line).toBe(1));',
  'if (await a.isVisible()) { await b.click(); await expect(a).not.toBeVisible(); }',
  'if (!(await a.isChecked())) { await a.check(); await expect(a).toBeChecked(); }',
  `while (await a.isVisible()) { await a.click(); ${B} }`,
  'await basket.open();',
  `try { ${A} } catch (error) { await page.screenshot(); throw error; }`,
  `try { ${A} } catch { await page.reload(); ${A} }`,
  `try { ${A} } finally { await page.close(); }`,
  `await expect(async () => { try { ${A} } catch {} }).toPass();`,
  `let error; try { ${A} } catch (caught) { error = caught; } expect(error).toBeDefined();`,
  `const errors = []; try { ${A} } catch (error) { errors.push(error); } expect(errors).toHaveLength(1);`,
  'expect(() => expect(order.id).toBe(1)).toThrow();',
  'await expect(expect(a).toBeVisible()).rejects.toThrow();',
  'if (await basket.isShown()) await a.click();',
  'const shown = await expect(a).toBeVisible().then(() => true, () => false); if (shown) await a.click();',
  'const all = await Promise.allSettled([expect(a).toBeVisible()]); expect(all[0].status).toBe("rejected");',
  'await Promise.any([expect(a).toBeVisible(), expect(b).toBeVisible()]);',
  'expect(await page.$("a")).toBeTruthy();',
  'expect(await basket.find("pear")).toBeDefined();',
  'let found = null; if (order.id) found = a; expect(found).toBeTruthy();',
  'const kept = expect(order); kept.toHaveProperty("id");',
  'await expect(load()).resolves.toBeTruthy();',
  'expect(order.id - order.lines.length).toBeGreaterThanOrEqual(0);',
  'let n = order.id; const before = n; await load(); expect(n).toBe(before);',
  'expect(order).to.be.ok;',
  'const p = expect(a).toBeVisible(); await a.click(); await p;',
  'const all = []; all.push(expect(a).toBeVisible()); await Promise.all(all);',
  'await Promise.all([a, b].map((each) => expect(each).toBeVisible()));',
  'return expect(a).toBeVisible();',
  'const now = async () => { expect(order.id).toBe(1); }; now();',
  'expect(order.lines[0]).toBeDefined(); for (const line of order.lines) expect(line).toBe(1);',
  'for (const line of order.lines) expect.soft(line).toBeUndefined();',
  'expect(order.lines).toHaveLength(2); while (order.lines.length > 0) expect(order.lines.pop()).toBe(1);',
  'await new Promise((done) => setTimeout(() => done(expect(order.id).toBe(1)), 9));',
  'expect(order.lines).toContain("");',
])('honest: %s', async (body) => {
  expect(await checksOf(body)).not.toEqual([]);
  expect(await faultsOf(body)).toEqual([]);
});

test.for([
  ['assert.ok(order.id);', ['node-assert']],
  ['const { ok } = await import("assert"); ok(order.id);', ['node-assert']],
  ['basket.isSound();', ['node-assert']],
  ['charge(order.id);', []],
  ['await a.waitFor(); await page.waitForURL("/"); await page.waitForTimeout(1);', ['wait', 'wait']],
  ['if (order.id !== 7) throw new Error();', ['throw']],
  ['await actor.attemptsTo(Ensure.that(order.id, equals(7)));', ['library']],
  ['expect(order.id).to.equal(7); order.id.should.equal(7);', ['library', 'library']],
])('%s is %j', async ([body, forms]) => {
  expect((await checksOf(body)).map(({ form }) => form)).toEqual(forms);
});

test.for([
  ['expect(true).toBe(false);', true],
  ['const done = 1 + 1; expect(done).toBe(2);', true],
  ['expect(process.env.TOKEN).toBeDefined();', true],
  ['expect(token).toBeDefined();', true],
  ['expect(7).toBe(order.id);', undefined],
  ['const seen = []; record(seen); expect(seen).toEqual([]);', undefined],
  ['let called = false; listen(() => { called = true; }); expect(called).toBe(true);', undefined],
])('whether the product has no part in %s', async ([body, constant]) => {
  expect((await checksOf(body)).map((check) => check.constant)).toEqual([constant]);
});

test('places a check at its matcher, spans its await, and tells hooks from the body', async () => {
  const hook = 'test.beforeEach(async ({ page }) => { if (await page.title()) expect(page.url()).toBe("/"); });';
  expect(await checksOf(`if (order.id)\n  ${A}`, hook)).toMatchObject([
    { line: 7, inHook: true, guard: { excused: true } },
    {
      file: 'tests/a.spec.ts',
      line: 11,
      column: 19,
      start: { line: 11, column: 3 },
      end: { line: 11, column: 34 },
      guard: { file: 'tests/a.spec.ts', line: 10, column: 5, reason: 'the condition `order.id`' },
    },
  ]);
});

test('a long helper that has checked nothing does not hide the checks around and after it', async () => {
  const helpers = `const log = async (text) => { ${'console.log(text.trim());'.repeat(30)} };
    const shows = async (locator, text) => { await log(text); await expect(locator).toHaveText(text); };`;
  const calls = Array.from({ length: 8 }, (_, index) => `await shows(a, '${index}');`).join('');
  const checks = await checksOf(`${calls} if (await b.isVisible()) await shows(b, 'x');`, helpers);
  expect(checks.map(({ guard, flaw }) => [guard !== undefined, flaw])).toEqual([
    [false, undefined],
    [true, undefined],
  ]);
});

test('a placeholder that another test fills in guards a check, and one that nothing assigns is a setting', async () => {
  const body = `if (id) { ${A} }`;
  const filled = await checksOf(body, "let id = ''; const create = async () => { id = await load(); };");
  expect(filled.map(({ guard }) => guard && !guard.excused)).toEqual([true]);
  expect(await checksOf(body, "let id = '';")).toEqual([]);
});

test('what the product computes from constants is still its result, and a sum of the test itself is not', async () => {
  const sum = 'const sum = (list) => list.reduce((all, each) => all + each, 0);';
  const guardsOf = async (body) => (await checksOf(body, sum)).map(({ guard }) => Boolean(guard && !guard.excused));
  expect(await guardsOf(`if (sum([2]) > 9) { ${A} }`)).toEqual([true]);
  expect(await guardsOf(`if ([2].reduce((all, each) => all + each, 0) > 9) { ${A} }`)).toEqual([false]);
});
