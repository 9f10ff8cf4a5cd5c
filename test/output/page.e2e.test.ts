import { createRequire } from 'node:module';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { renderPage } from '../../src/output/html/page.js';
import { launchChromium } from '../support/chromium.js';
import { place, verdict, verdictSaying } from '../support/verdicts.js';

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

const titles = (page) => page.locator('#rows .name div').allTextContents();
const row = (title, results, file = place.file) => ({ ...place, file, titlePath: [title], results });

test('the matrix shows the gravest first, and filters by state, project and words', async () => {
  const tests = [
    row('adds an item', { chromium: 'passed', webkit: 'passed' }),
    row('pays', { chromium: 'passed', webkit: 'failed' }),
    row('lists items', { chromium: 'not-run' }, 'api.spec.ts'),
  ];
  const page = await open(verdict([], { tests }));
  expect(await titles(page)).toEqual(['pays', 'lists items', 'adds an item']);
  expect(await page.locator('#rows .cell').allTextContents()).toEqual([
    ...['✓ passed', '✗ failed'],
    ...['○ not run', '·'],
    ...['✓ passed', '✓ passed'],
  ]);

  const failed = page.getByRole('button', { name: 'failed' });
  await failed.click();
  expect(await titles(page)).toEqual(['pays']);
  await page.selectOption('#project', { label: 'chromium' });
  expect(await titles(page)).toEqual([]);
  await failed.click();
  await page.selectOption('#project', { label: 'webkit' });
  expect(await titles(page)).toEqual(['pays', 'adds an item']);
  expect(await page.getByRole('columnheader').allTextContents()).toEqual(['Test', 'webkit']);

  await page.selectOption('#project', '');
  await page.fill('#search', 'ITEM api.spec');
  expect(await titles(page)).toEqual(['lists items']);
  expect(await page.textContent('#shown')).toBe('1 of 3 tests');
});

test.each(['index.js', 'index.cjs'])('the script works as dist/%s has compiled it', async (file) => {
  const { render } = createRequire(import.meta.url)(`../../dist/${file}`);
  const page = await openHtml(await render(verdict([], { tests: [row('pays', { webkit: 'failed' })] }), 'html'));
  await page.getByRole('button', { name: 'failed' }).click();
  expect(await page.getByRole('button', { pressed: true }).textContent()).toBe('✗ failed 1');
  expect(await titles(page)).toEqual(['pays']);
});

test('of 30,000 executions only those in view are drawn, down to the last', async () => {
  const tests = Array.from({ length: 10_000 }, (_, n) => row(`test ${n}`, { a: 'passed', b: 'passed', c: 'passed' }));
  const page = await open(verdict([], { tests }));
  expect(await page.locator('*').count()).toBeLessThan(1000);
  await page.locator('#matrix').evaluate((matrix) => matrix.scrollTo(0, matrix.scrollHeight));
  await page.getByText('test 9999').click();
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
  for (const part of ['header', '.frame', '#findings .detail', 'dl', '#criteria', '#scaffolds', '#columns', '#project'])
    expect(await page.textContent(part)).toContain(text);
  expect(await page.locator('script, img').count()).toBe(2);
});

test('a verdict on the source alone says so, and has no matrix', async () => {
  const page = await open(verdict([], { static: true }));
  expect(await page.textContent('#result')).toContain('nothing was run');
  expect(await page.locator('#matrix, meter').count()).toBe(0);
});
