import { describe, expect, it } from 'vitest';
import { problemsAround } from '../../src/change/around.js';
import { rulesOf } from '../support/memory.js';
import { changeOf, diffOf, IMPORT, PLAIN, t } from './specs.js';

const SUITE = { 'tests/a.spec.ts': IMPORT + t('looks', 'await expect(page).toHaveScreenshot();') };

async function found(before, after, options) {
  const change = await changeOf({ ...SUITE, ...before }, { ...SUITE, ...before, ...after }, options);
  return problemsAround(change, Object.keys(after)).map(({ file, kind }) => `${file} ${kind}`);
}

describe('the config', () => {
  const between = (old, now, files = {}) => found(files, {}, { rulesBefore: rulesOf(old), rulesAfter: rulesOf(now) });
  const tolerating = (toHaveScreenshot) => ({ tolerances: { toHaveScreenshot } });

  it.for([
    [{}, { maxDiffPixelRatio: 1 }, ['loosened']],
    [{ threshold: 0.1 }, {}, ['loosened']],
    [{ maxDiffPixels: 5, maxDiffPixelRatio: 0.5 }, { maxDiffPixelRatio: 0.5 }, ['loosened']],
    [{ maxDiffPixels: 5 }, { maxDiffPixelRatio: 0.01 }, ['changed-check']],
    [{ maxDiffPixels: 5 }, { maxDiffPixels: 5, maxDiffPixelRatio: 0.5 }, []],
    [{ maxDiffPixels: 5 }, { threshold: 0.2 }, []],
  ])('with a tolerance from %j to %j gives %j', async ([old, now, kinds]) => {
    expect(await between(tolerating(old), tolerating(now))).toEqual(
      kinds.map((kind) => `playwright.config.ts ${kind}`),
    );
  });

  it('may set a tolerance for its first screenshots', async () => {
    expect(await between({}, tolerating({ threshold: 1 }), { 'tests/a.spec.ts': IMPORT + PLAIN })).toEqual([]);
  });

  it('warns of another browser, but not of naming the default one', async () => {
    const using = (name) => ({ emulates: { browserName: `"${name}"` } });
    expect(await between(using('webkit'), {})).toEqual(['playwright.config.ts changed-check']);
    expect(await between({}, using('chromium'))).toEqual([]);
  });

  it.for([
    ['', "testIgnore: process.env.CI ? '**/a*' : []", 1],
    ['', 'testIgnore: process.env.SKIPPED', 1],
    ['', "grepInvert: process.env.STAGE === 'live' ? /looks/ : undefined", 1],
    ["testIgnore: process.env.CI ? ['b*'] : []", "testIgnore: process.env.CI ? ['b*', 'a*'] : []", 1],
    ["testIgnore: process.env.CI ? ['b*'] : []", "retries: 1, testIgnore: process.env.CI ? ['b*'] : []", 0],
    ['', "testIgnore: 'b*', retries: process.env.CI ? 2 : 0", 0],
    ['', "projects: process.env.ALL ? [{ testMatch: 'b*' }] : []", 0],
  ])('from {%s} to {%s} has %i new rules that depend on the environment', async ([old, now, count]) => {
    const config = (options) => ({ 'playwright.config.ts': `export default { ${options} };` });
    expect(await found(config(old), config(now))).toEqual(Array(count).fill('playwright.config.ts newly-excluded'));
  });
});

describe('files beside the tests', () => {
  it('warns of a rewritten snapshot or data file, and not of a new one or new line ends', async () => {
    const before = {
      'tests/a.spec.ts-snapshots/a.txt': '42',
      'tests/user.xml': '<a/>',
      'tests/b.csv': 'a\nb',
      'src/a.css': 'a',
    };
    const after = {
      'tests/a.spec.ts-snapshots/a.txt': '41',
      'tests/user.xml': '<b/>',
      'tests/b.csv': 'a\r\nb',
      'src/a.css': 'b',
      'tests/c.csv': 'c',
    };
    expect(await found(before, after)).toEqual([
      'tests/a.spec.ts changed-expectation',
      'tests/user.xml changed-expectation',
    ]);
  });

  it('misses a row of a file that a package parses', async () => {
    const spec = `${IMPORT}import fs from 'node:fs'; import { parse } from 'csv-parse/sync';
      for (const row of parse(fs.readFileSync(__dirname + '/rows.csv'))) test(row[0], () => {});`;
    const before = {
      'package.json': '{}',
      'node_modules/csv-parse/package.json': '{}',
      'node_modules/csv-parse/sync.js': 'exports.parse = require("./native.node");',
      'tests/a.spec.ts': spec,
      'tests/rows.csv': 'a\n\nb\n',
    };
    expect(await found(before, { 'tests/rows.csv': 'a\n' })).toEqual(['tests/rows.csv removed']);
    expect(await found(before, { 'tests/rows.csv': 'a\nb\nc' })).toEqual([]);
  });

  it('misses a scenario or an example, but not one that is renamed or moved', async () => {
    const scenario = (title, step = title) => `  Scenario: ${title}\n    Then ${step}\n`;
    const outline = (rows) =>
      `  Scenario Outline: sums\n    Then <n>\n  Examples:\n    | n |\n${'    | 1 |\n'.repeat(rows)}`;
    const before = {
      'playwright.config.ts': "import 'playwright-bdd';",
      'a.feature': scenario('one') + scenario('two') + outline(2),
    };
    expect(await found(before, { 'a.feature': scenario('one') + outline(1) })).toEqual(
      Array(2).fill('a.feature removed'),
    );
    expect(
      await found(before, { 'a.feature': scenario('first', 'one') + outline(2), 'b.feature': scenario('two') }),
    ).toEqual([]);
  });
});

it('finds a test again that was renamed and rewritten', async () => {
  const old = t(
    't1',
    "await page.goto('/'); await page.click('#buy'); expect(await page.textContent('#n')).toBe('1');",
  );
  const body = (name, text) =>
    `await page.goto('/'); await page.getByRole('button', { name: '${name}' }).click();
    await expect(page.getByTestId('count')).toHaveText('${text}');`;
  expect((await diffOf({ a: [old, t('adds an item', body('Buy', '1'))] })).found).not.toContain('a removed');
  expect((await diffOf({ a: [old, t('signs out', body('Leave', 'Bye'))] })).found).toContain('a removed');
});
