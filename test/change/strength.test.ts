import { expect, it } from 'vitest';
import { diffOf, each, IMPORT, PLAIN, TOTAL, withTotal } from './specs.js';

const B = "page.locator('b')";
const edit = (...lines) => lines.map(withTotal);
const onLocator = (...calls) => edit(...calls.map((call) => `await expect(${B}).${call};`));
const checks = (...calls) => calls.map((call) => `expect(await page.evaluate('n')).${call};`).join('\n');
const onValue = (...calls) => edit(...calls.map((call) => checks(call)));
const fields = (...lines) => edit(...lines.map((line) => `const c = await page.evaluate('c'); ${line}`));
const FIELDS = 'expect(c.a).toBe(1); expect(c.b[0]).toBe(2);';
const ITEMS = `await expect(${B}.first()).toHaveText('a'); await expect(${B}.nth(1)).toHaveText('b');`;
const matcher = (body, name = 'toShow') => `expect.extend({ async ${name}(at, text) { ${body} } });\n`;
const SHOWS = withTotal("await expect(page.getByTestId('NAME')).toShow('3');");
const HIDDEN = `await expect(${B}).toBeHidden();`;
const CALL = TOTAL.slice('await '.length, -1);
const loop = (line) => `for (const id of ['a', 'b']) { ${line} expect(page.url()).toContain(id); }`;

async function expectAll(kind, cases, options = {}) {
  expect((await diffOf(cases, options)).found).toEqual(kind ? each(kind, cases).sort() : []);
}

it('an assertion that accepts more is weaker', () =>
  expectAll('weaker-matcher', {
    defined: onValue('toBe(42)', 'toBeDefined()'),
    not: onValue('toBe(42)', 'not.toBe(42)'),
    notVisible: onLocator('toBeVisible()', 'not.toBeVisible()'),
    bound: onValue('toBeLessThan(5)', 'toBeLessThan(50)'),
    inclusive: onValue('toBeGreaterThan(5)', 'toBeGreaterThanOrEqual(5)'),
    precision: onValue('toBeCloseTo(1.5)', 'toBeCloseTo(1.5, 0)'),
    pixels: onLocator("toHaveScreenshot('a.png')", "toHaveScreenshot('a.png', { maxDiffPixels: 900 })"),
    threshold: onLocator('toHaveScreenshot({ threshold: 0.1 })', 'toHaveScreenshot()'),
    shorter: onLocator("toContainText('Total 42')", "toContainText('Total')"),
    fewerFields: onValue('toMatchObject({ a: 1, b: 2 })', 'toMatchObject({ a: 1 })'),
    counted: edit(`await expect(${B}).toHaveCount(3);`, `expect(await ${B}.count()).toBeGreaterThan(0);`),
    or: withTotal(TOTAL.replace("'))", `').or(${B}))`)),
    orElse: fields('expect(c.a).toBeTruthy();', 'expect(c.a || c.b).toBeTruthy();'),
    tautology: withTotal('expect(page).toBeDefined();'),
  }));

it('a check that is gone or can no longer fail the test is lost', () =>
  expectAll('fewer-assertions', {
    continues: edit(loop(''), loop('if (process.env.CI) continue;')),
    breaks: edit(loop(''), loop('if (process.env.CI) break;')),
    raced: withTotal(`await Promise.race([${CALL}, page.waitForTimeout(9)]);`),
    caughtLater: withTotal(`const p = ${CALL}; await p.catch(() => {});`),
    triedLater: withTotal(`const p = ${CALL}; try { await p; } catch {}`),
    neverRead: withTotal(`const p = ${CALL};`),
    wait: edit("await page.waitForURL('/done');", ''),
    waitCaught: edit(`await ${B}.waitFor();`, `await ${B}.waitFor().catch(() => {});`),
    thrown: edit("if (page.url() !== '/') throw new Error('no');", ''),
    mergedPart: fields(FIELDS, 'expect(c).toMatchObject({ a: 1 });'),
    repeat: edit(`${TOTAL} await page.reload(); ${TOTAL}`, `${TOTAL} await page.reload();`),
    overridden: matcher('return { pass: true };', 'toHaveText') + PLAIN,
  }));

it('a check that is as strict is silent', () =>
  expectAll(undefined, {
    exact: edit(checks('toBeGreaterThan(4)', 'toBeLessThan(6)'), checks('toBe(5)')),
    narrower: onValue('toBeLessThan(50)', 'toBeLessThan(5)'),
    fewerPixels: onLocator('toHaveScreenshot({ maxDiffPixels: 9 })', 'toHaveScreenshot()'),
    primitive: onValue('toStrictEqual(1)', 'toBe(1)'),
    merged: fields(FIELDS, 'expect(c).toEqual({ a: 1, b: [2] });'),
    gathered: fields(FIELDS, 'expect([c.a, c.b[0]]).toEqual([1, 2]);'),
    listed: edit(`await expect(${B}).toHaveCount(2); ${ITEMS}`, `await expect(${B}).toHaveText(['a', 'b']);`),
    asserting: matcher('await expect(at).toHaveText(text); return { pass: true };') + SHOWS,
    catching:
      matcher('let pass = true; try { await expect(at).toHaveText(text); } catch { pass = false; } return { pass };') +
      SHOWS,
    awaitedLater: withTotal(`const p = ${CALL}; p.catch(() => {}); await p;`),
    deadline: withTotal(`await Promise.race([${CALL}, new Promise((_, reject) => setTimeout(reject, 9))]);`),
    waitAsserted: edit("await page.waitForURL('/done');", "await expect(page).toHaveURL('/done');"),
    needlessWait: edit(`await ${B}.waitFor(); await ${B}.click();`, `await ${B}.click();`),
    sleep: edit('await page.waitForTimeout(9);', ''),
    afterLoop: withTotal(`for (const id of ['a']) { if (await page.isVisible(id)) break; } ${TOTAL}`),
  }));

it('another expected value is a warning, in a merged check too', () =>
  expectAll('changed-expectation', {
    merged: fields(FIELDS, 'expect(c).toEqual({ a: 1, b: [3] });'),
    shifted: onValue('toBeCloseTo(1)', 'toBeCloseTo(2)'),
  }));

it('any other change to what a test checks is a warning', () =>
  expectAll(
    'changed-check',
    {
      subject: withTotal(TOTAL.replace("getByTestId('NAME')", "locator('body')")),
      action: edit(`await page.getByRole('button').click(); ${HIDDEN}`, HIDDEN),
      content: withTotal(`await page.setContent('<p>3</p>'); ${TOTAL}`),
      routeInHook: `test.beforeEach(({ page }) => page.route('**', (route) => route.fulfill({})));\n${PLAIN}`,
      body: ['=== text', '!== null'].map((test) => matcher(`return { pass: (await at.innerText()) ${test} };`) + SHOWS),
      swapped: ["import { total } from '../src/cart';", 'const total = () => 42;'].map(
        (line) => `${IMPORT}${line}\n${withTotal('expect(total()).toBe(42);')}`,
      ),
    },
    { before: { 'src/cart.ts': 'export const total = () => 41;' } },
  ));

it('like changes to one test make one warning', async () => {
  const { problems } = await diffOf({ both: edit(ITEMS, ITEMS.replaceAll("locator('b')", "locator('i')")) });
  expect(problems.map(({ detail }) => detail.match(/^(Before|After)/gm))).toEqual([
    ['Before', 'After', 'Before', 'After'],
  ]);
});

it('a result that moves into a constant is the same subject, though its source tells the value', () =>
  expectAll(undefined, {
    named: edit(
      'const tidy = () => 1; expect(tidy()).toBe(1);',
      'const tidy = () => 1; const value = tidy(); expect(value).toBe(1);',
    ),
  }));
