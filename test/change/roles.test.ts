import { describe, expect, it } from 'vitest';
import { rolesIn } from '../../src/change/files.js';
import { rulesOf, sideOf } from '../support/memory.js';
import { IMPORT, PLAIN } from './specs.js';

const CODE = 'export const value = 1;';

/** The role of `file`, when a spec in `testDir` imports it. It exists already, unless `isNew`. */
async function roleOf(file, text, { isNew = false, isImported = true, testDir = 'tests', old = {}, more = {} } = {}) {
  const spec = (imports) => ({ [`${testDir}/a.spec.ts`]: `${IMPORT}${imports}\n${PLAIN}` });
  const importing = spec(isImported ? `import '../${file.replace(/\.ts$/, '')}';` : '');
  const rules = rulesOf({ testDir });
  const before = await sideOf({ ...(isNew ? spec('') : { ...importing, [file]: text }), ...old }, { rules });
  const after = await sideOf({ ...old, ...importing, [file]: text, ...more }, { rules });
  return rolesIn(before, after, [file, ...Object.keys(more)])(file);
}

describe('roleOf', () => {
  it.each([
    ['tests/a.spec.ts', IMPORT + PLAIN, { isImported: false }],
    ['tests/data/rows.csv', 'a,b', { isImported: false }],
    ['src/a.spec.ts-snapshots/cart.png', '', { isImported: false, testDir: 'src' }],
    ['e2e/helpers.ts', CODE],
    ['support/fixtures.ts', "import { test as base } from '@playwright/test'; export const test = base.extend({});"],
    ['support/check.ts', "import { expect } from './fixtures';"],
    ['support/check.js', "const { expect } = require('./fixtures');"],
    ['support/api.ts', "export { expect } from '@playwright/test';"],
    ['pages/cart.ts', "import type { Page } from '@playwright/test';"],
    ['support/factory.ts', CODE, { isNew: true }],
    ['src/factory.ts', CODE, { isNew: true, testDir: 'src' }],
    ['src/test-utils/factory.ts', CODE, { isNew: true }],
  ])('takes %s for test code', async (file, text, options) => {
    expect(await roleOf(file, text, options)).toBe('test');
  });

  it.each([
    ['src/cart.ts', CODE],
    ['src/cart.ts', CODE, { testDir: 'src' }],
    ['src/named.ts', "export const runner = '@playwright/test';"],
    ['src/comment.ts', "/*\nimport { test } from '@playwright/test';\n*/ Object.extend({});"],
    ['src/template.ts', "export const sample = `\nimport { expect } from '@playwright/test';`;"],
    ['src/scraper.ts', "import { chromium } from 'playwright'; export const test = chromium;"],
    ['src/playwright/report.ts', CODE],
    ['src/grown.ts', CODE, { more: { 'src/grown.ts': IMPORT + PLAIN } }],
    ['src/feature.ts', CODE, { isNew: true }],
    ['shared/rate.ts', CODE, { isNew: true, old: { 'main.ts': CODE }, more: { 'main.ts': "import './shared/rate';" } }],
    ['unused.ts', CODE, { isNew: true, isImported: false }],
    ['package.json', '{}', { isImported: false }],
  ])('takes %s for product code', async (file, text, options) => {
    expect(await roleOf(file, text, options)).toBe('product');
  });

  it('takes a new file that shadows an imported one for product code', async () => {
    const old = { 'tests/b.spec.ts': `import '../rate';${IMPORT}${PLAIN}`, 'rate/index.ts': CODE };
    expect(await roleOf('rate.ts', CODE, { isNew: true, old })).toBe('product');
  });

  it.each(['playwright.config.ts', 'leafproof.baseline.json', 'README.md', 'yarn.lock', 'tests/tsconfig.json'])(
    'takes %s for neither',
    async (file) => {
      expect(await roleOf(file, '{}', { isImported: false })).toBe('neither');
    },
  );
});
