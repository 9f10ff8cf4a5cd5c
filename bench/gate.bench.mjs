import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { alternate, measure, seconds } from './support/measure.mjs';
import { commitAll, createProject, git, LEAFPROOF, PLAYWRIGHT } from './support/project.mjs';

/** Without one on the PATH, Playwright uses its own. */
const chromium =
  process.env.CHROMIUM_PATH ||
  process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, 'chromium'))
    .find((file) => fs.existsSync(file));

const SPECS = 200;
const EDITED = 5;
const range = (length) => Array.from({ length }, (_, index) => index);
const specName = (index) => `tests/cart-${index}.spec.ts`;
const specs = (count, text) => Object.fromEntries(range(count).map((index) => [specName(index), text]));

const product = (more) => ({ 'src/cart.ts': `export const html = '<h1>Cart</h1><output>10</output>${more}';\n` });
const spec = (locator, more = '') => `import { expect, test } from '@playwright/test';
import { html } from '../src/cart';

test('shows the total', async ({ page }) => {
  await page.setContent(html);
  await expect(${locator}).toHaveText('10');
});
${more}`;
const NEW_TEST = `test('offers a voucher', async ({ page }) => {
  await page.setContent(html);
  expect(await page.getByRole('button').count()).toBe(1);
});\n`;

/** A change that refactors a test in a few specs, and adds a button with one test. */
function changedProject() {
  const project = createProject({
    'package.json': '{ "private": true }',
    'playwright.config.ts': `export default { testDir: './tests', workers: 1, use: { launchOptions: ${JSON.stringify({ executablePath: chromium })} } };`,
    ...product(''),
    ...specs(SPECS, spec("page.locator('output')")),
  });
  commitAll(project);
  git(project, 'tag', 'base');
  project.write({
    ...product('<button>Voucher</button>'),
    ...specs(EDITED, spec("page.getByRole('status')")),
    [specName(0)]: spec("page.getByRole('status')", NEW_TEST),
  });
  commitAll(project, 'Offer a voucher');
  return project;
}

/** New tests on new code, old tests on new code, and new tests on old code, where a failure is tried again. */
function plainRuns(project) {
  const runs = [[], ['tests'], ['src']].map((old) => {
    for (const folder of old) git(project, 'checkout', '-q', 'base', '--', folder);
    const args = [PLAYWRIGHT, 'test', '--retries=1', ...range(EDITED).map(specName)];
    const taken = measure(project, args, { exitCodes: [old.includes('src') ? 1 : 0] });
    git(project, 'reset', '-q', '--hard');
    return taken;
  });
  const total = (key) => runs.reduce((sum, run) => sum + run[key], 0);
  return { wall: total('wall'), cpu: total('cpu') };
}

export default function* gateAgainstPlainPlaywright() {
  const project = changedProject();
  const gate = () => measure(project, [LEAFPROOF, 'gate', '--base=base', '--format=json']);
  const [ours, plain] = alternate(3, gate, () => plainRuns(project));
  const meanings = JSON.parse(ours.stdout).gate.tests.map(({ meaning }) => meaning);
  assert.deepEqual(meanings.sort(), ['proves-change', ...Array(EDITED).fill('refactored')]);
  const ratio = (key) =>
    `${seconds(ours[key])} against ${seconds(plain[key])}, ${(ours[key] / plain[key]).toFixed(2)}x`;
  yield {
    label: `${EDITED + 1} changed browser tests among ${SPECS} specs, against the three plain runs`,
    figures: `${ratio('wall')}; CPU of Node ${ratio('cpu')}`,
    target: 'within 1.3x',
    met: ours.wall <= plain.wall * 1.3,
  };
}
