import { expect, test } from 'vitest';
import { inventoryOf, rulesOf } from '../../support/memory.js';

const IMPORT = "import { test } from '@playwright/test';\n";
const SPEC = `${IMPORT}test('works', () => {});\n`;
const filesOf = (items) => items.map(({ file }) => file);

test('finds tests under any name and in any folder', async () => {
  const { uncollected } = await inventoryOf({
    'tests/a.spec.ts': SPEC,
    'tests/login.spce.ts': SPEC,
    'tests/suite.ts': `${IMPORT}export const suite = (name) => test(name, () => {});`,
    'tests/cart.ts': "import { suite } from './suite';\nsuite('cart');",
    'member/refund.spec.ts': `${SPEC}import './shared';`,
    'member/shared.ts': SPEC.replace('works', 'shared'),
    'packages/plain/package.json': '{}',
    'packages/plain/pay.ts': `${IMPORT}test(process.env.NAME, () => {});`,
  });
  expect(filesOf(uncollected)).toEqual([
    'member/refund.spec.ts',
    'packages/plain/pay.ts',
    'tests/cart.ts',
    'tests/login.spce.ts',
  ]);
});

test('is silent on other runners, helpers, scripts, build output and other packages', async () => {
  const { uncollected, excluded } = await inventoryOf({
    'tests/a.spec.ts': SPEC,
    'tests/fixtures.ts': `${IMPORT}export const it = test.extend({});\nit.beforeEach(() => {});`,
    'src/unit.test.ts': "import { test } from 'vitest';\nimport '../tests/fixtures';\ntest('unit', () => {});",
    'src/browser.test.js': "const { chromium } = require('playwright');\ntest('jest', () => {});",
    'scripts/shot.ts': "import { chromium } from '@playwright/test';\nthrow new Error('usage');",
    '.gitignore': 'dist',
    'dist/a.spec.js': SPEC,
    'packages/other/package.json': '{}',
    'packages/other/playwright.config.ts': '',
    'packages/other/tests/a.spec.ts': SPEC,
  });
  expect([...uncollected, ...excluded]).toEqual([]);
});

test('leaves a folder to its own config, even one that does not load', async () => {
  const { excluded } = await inventoryOf({ 'live/playwright.config.ts': '', 'live/a.spec.ts': SPEC });
  expect(excluded).toEqual([
    { file: 'live/a.spec.ts', reason: 'left to live/playwright.config.ts, which did not load' },
  ]);
});

test.each([
  [true, "export default { retries: process.env.CI ? 1 : 0, testIgnore: 'pay*' };"],
  [true, "export default { testIgnore: ['pay'].map((name) => name + '*') };"],
  [true, "export default { testIgnore: ['pay*', ...(process.env.CI ? ['slow'] : [])] };"],
  [true, "export default { testIgnore: process.env.CI ? ['pay*', 'slow'] : ['pay*'] };"],
  [true, "const own = { testIgnore: 'pay*' }; export default { projects: [own, ...(process.env.ALL ? [own] : [])] };"],
  [false, "export default { testIgnore: process.env.CI ? ['pay*'] : [] };"],
  [false, 'export default { testIgnore: process.env.IGNORE };'],
  [false, "export default { testIgnore: process.env.IGNORE ?? 'pay*' };"],
  [false, "import { slow } from './lists'; export default { testIgnore: process.env.CI ? slow : [] };"],
  [false, "const ci = { testIgnore: 'pay*' }; export default { ...(process.env.CI && ci) };"],
  [false, "const list = []; if (process.env.CI) list.push('pay*'); export default { testIgnore: list };"],
  [false, "let list = ['pay*']; if (process.env.ALL) list = []; export default { testIgnore: list };"],
  [false, "const config = {}; if (process.env.CI) config.testIgnore = 'pay*'; module.exports = config;"],
  [
    false,
    "function list() { if (process.env.ALL) return []; return ['pay*']; } export default { testIgnore: list() };",
  ],
  [false, "export default { testIgnore: ['pay*'].filter(() => process.env.CI) };"],
])('a testIgnore accounts for a file (%s): %s', async (isConstant, config) => {
  const { uncollected, excluded } = await inventoryOf(
    { 'playwright.config.ts': config, 'lists.ts': "export const slow = ['pay*'];", 'tests/pay.spec.ts': SPEC },
    { rules: rulesOf({ testIgnore: [{ glob: 'pay*' }] }) },
  );
  expect(filesOf(isConstant ? excluded : uncollected)).toEqual(['tests/pay.spec.ts']);
  expect(uncollected.filter(({ isIgnoredHere }) => !isIgnoredHere)).toEqual([]);
});

test('a test in a template is no sign of a spec, though the script cannot be read to its end', async () => {
  const [stuck, text] = [`${IMPORT}for (;;) {}\n`, "test('works', () => {});"];
  const { uncollected } = await inventoryOf({
    'tests/a.spec.ts': SPEC,
    'scripts/write.ts': `${stuck}const spec = \`\n${text}\`;`,
    'scripts/register.ts': stuck + text,
  });
  expect(filesOf(uncollected)).toEqual(['scripts/register.ts']);
});
