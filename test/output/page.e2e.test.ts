import { createRequire } from 'node:module';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { renderPage } from '../../src/output/html/page.js';
import { launchChromium } from '../support/chromium.js';
import { counts, finding, place, verdict, verdictSaying } from '../support/verdicts.js';

let browser: Awaited<ReturnType<typeof launchChromium>>;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** The page, which fails the test if it logs anything, throws or asks for another file. */
const open = (shown, source = '') => openHtml(renderPage(shown, { color: false, readSource: () => source }));

async function openHtml(html) {
  const page = await browser.newPage();
  const trouble = [];
  for (const event of ['console', 'pageerror', 'request']) page.on(event, () => trouble.push(event));
  onTestFinished(async () => {
    await page.close();
    expect(trouble).toEqual([]);
  });
  await page.setContent(html);
  return page;
}

const titles = (page) => page.locator('#rows .name button').allTextContents();
const row = (title, results, fields = {}) => ({ ...place, titlePath: [title], proof: 'proven', results, ...fields });
const unproven = { proof: 'not-proven' };
const chip = (page, name) => page.locator(`#states [name=${name}]`);

const shop = verdict(
  [
    finding({
      kind: 'test-failed',
      titlePath: ['pays'],
      line: 2,
      detail: '[webkit] Received: 4\n\n[edge] Received: 5',
    }),
    finding({ kind: 'not-red', titlePath: ['flow 25'] }),
  ],
  {
    counts: { ...counts, assertions: 9, assertionsProven: 7 },
    tests: [
      row('adds an item', { chromium: 'passed', webkit: 'passed' }),
      row('flow 3', { chromium: 'skipped' }, { ...unproven, line: 25, file: 'api.spec.ts' }),
      row('pays', { chromium: 'not-run', webkit: 'failed' }, unproven),
      row('flow 25', { chromium: 'passed' }, unproven),
    ],
  },
);

test('order, chips and counts follow the verdict, and the filters combine', async () => {
  const page = await open(shop);
  expect(await titles(page)).toEqual(['pays', 'flow 25', 'flow 3', 'adds an item']);
  expect(await page.locator('#states button').allTextContents()).toEqual([
    '✗ not proven 2',
    '! tolerated 1',
    '✓ proven 1',
  ]);
  expect(await page.locator('.measure').allTextContents()).toEqual(['3 of 4 tests proven', '7 of 9 assertions proven']);
  await chip(page, 'not-proven').click();
  expect(await titles(page)).toEqual(['pays', 'flow 25']);
  await page.selectOption('#project', 'webkit');
  expect(await titles(page)).toEqual(['pays']);
  expect(await page.getByRole('columnheader').allTextContents()).toEqual(['Test', 'Verdict', 'webkit']);
  expect(await page.textContent('#shown')).toBe('1 of 4 tests');
});

test('the keyboard reaches the search, which ignores positions, and opens a finding', async () => {
  const page = await open(shop, 'first\nexpect(total).toBe(3)');
  await page.keyboard.type('/FLOW 25');
  expect(await titles(page)).toEqual(['flow 25']);
  await page.fill('#search', 'cart.spec pays');
  await page.locator('#rows button').press('Enter');
  expect(await page.innerText('dialog')).toMatch(/webkit\s+failed.*> 2 \| expect\(total\).*Received: 4.*Received: 5/s);
  await page.keyboard.press('Escape');
  await page.waitForURL(/#q=cart.spec\+pays$/);
  expect(await page.textContent(':focus')).toBe('pays');
});

test('Back restores the controls and the table together', async () => {
  const page = await open(shop);
  await page.fill('#search', 'flow');
  await chip(page, 'tolerated').click();
  await page.fill('#search', 'api');
  await page.click('#rows .row');
  await page.goBack();
  expect(await page.isVisible('dialog')).toBe(false);
  await page.goBack();
  expect([await page.inputValue('#search'), await titles(page)]).toEqual(['flow', ['flow 25', 'flow 3']]);
  expect(await page.getByRole('button', { pressed: true }).count()).toBe(0);
});

test('a phone shows the verdict and the end of a long title', async () => {
  const page = await open(verdict([], { tests: [row(`${'a long title '.repeat(20)}in euros`, { a: 'passed' })] }));
  await page.setViewportSize({ width: 320, height: 700 });
  for (const part of ['#rows .tag', '#rows button span:last-child']) {
    const { x, width } = await page.locator(part).boundingBox();
    expect([width > 50, x + width < 320]).toEqual([true, true]);
  }
});

test('a mutant that no test noticed is shown below its line, as text', async () => {
  const mutant = (line, status) => ({
    file: 'a.ts',
    line,
    status,
    original: 'a',
    replacement: '<img>',
    ranBy: [place],
  });
  const page = await open(verdict([], { mutants: [mutant(1, 'noticed'), mutant(2, 'unnoticed')] }), '<b>\nif (a)');
  expect(await page.locator('.source > *').allTextContents()).toEqual([
    '   1 <b>',
    '   2 if (a)',
    '     ↳ unnoticed by 1 test: a → <img>',
  ]);
});

test.each(['index.js', 'index.cjs'])('the script works as dist/%s has compiled it', async (file) => {
  const { render } = createRequire(import.meta.url)(`../../dist/${file}`);
  const page = await openHtml(await render(shop, 'html'));
  await chip(page, 'proven').click();
  expect(await titles(page)).toEqual(['adds an item']);
  await page.click('#rows .row');
  expect(await page.textContent('#test-title')).toBe('adds an item');
});

test('of 30,000 executions only those in view are drawn, down to the last', async () => {
  const tests = Array.from({ length: 10_000 }, (_, n) => row(`test ${n}`, { a: 'passed', b: 'passed', c: 'passed' }));
  const page = await open(verdict([], { tests }));
  expect(await page.locator('*').count()).toBeLessThan(1500);
  await page.locator('#matrix').evaluate((matrix) => matrix.scrollTo(0, matrix.scrollHeight));
  await page.getByTitle('test 9999').click();
  expect(await titles(page)).not.toContain('test 0');
});

test.each([
  '</script><script>console.log(1)</script>',
  '<!--<script>',
  '"><img src=x onerror=console.log(1)> &amp; $& </pre></title>',
  '__proto__',
])('%s stays text', async (text) => {
  const page = await open(verdictSaying(text), text);
  expect(await titles(page)).toEqual([text]);
  await page.click('#rows .row');
  for (const part of [
    '#test-title',
    'dialog dl',
    'dialog pre',
    'header',
    '.frame',
    '#findings .detail',
    '#findings dl',
    '#criteria',
    '#scaffolds',
    '#columns',
    '#project',
  ])
    expect(await page.textContent(part)).toContain(text);
  expect(await page.locator('script, img').count()).toBe(2);
});

test('a verdict on the source alone says so, and has no matrix', async () => {
  const page = await open(verdict([], { static: true }));
  expect(await page.textContent('#result')).toContain('nothing was run');
  expect(await page.locator('#matrix, meter').count()).toBe(0);
});
