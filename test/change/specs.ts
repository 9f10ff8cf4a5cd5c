// Builds small specs, and compares two versions of them in memory. NAME stands for the name of a case.
import { compareSides } from '../../src/change/change.js';
import { sideOf } from '../support/memory.js';

export const IMPORT = "import { test, expect } from '@playwright/test';\n";
export const t = (title, body, call = 'test', fixtures = 'page') =>
  `${call}('${title}', async ({ ${fixtures} }, info) => {\n${body}\n});\n`;
export const group = (title, body, call = 'test.describe') => `${call}('${title}', () => {\n${body}});\n`;
export const VISIT = "await page.goto('/NAME');";
export const TITLE = "await expect(page).toHaveTitle('NAME');";
export const TOTAL = "await expect(page.getByTestId('NAME')).toHaveText('3');";
export const EACH_ROW = "for (const row of await page.getByTestId('NAME').all()) await expect(row).toHaveText('3');";
export const COUNT = "await expect(page.getByTestId('NAME')).toHaveCount(2);";
export const BODY = `${VISIT}\n${TITLE}\n${TOTAL}`;
export const PLAIN = t('NAME', BODY);
export const withTotal = (line) => t('NAME', `${VISIT}\n${TITLE}\n${line}`);
export const OTHER = t('pays', "await page.goto('/NAME/pay');\nawait expect(page.getByRole('alert')).toBeVisible();");
export const PAGE_OBJECT = `class Cart {
  constructor(private readonly page) { this.total = page.getByTestId('NAME'); }
  async check(text) { await expect(this.total).toHaveText(text); }
}\n`;
export const table = (rows) =>
  `for (const { id, sum } of [${rows}]) test(\`row \${id} is \${sum}\`, async ({ page }) => {
    await page.goto('/NAME/' + id); await expect(page.locator('b')).toHaveText(sum); });\n`;

export const dynamic = (body, call = 'test') =>
  `for (const id of process.env.IDS.split(',')) ${call}(id, async ({ page }) => { ${body} });\n`;
export const CHECK = `(async () => { ${TOTAL} })()`;

export async function changeOf(before, after, { rulesBefore, rulesAfter = rulesBefore, ...options } = {}) {
  const old = await sideOf(before, rulesBefore && { rules: rulesBefore });
  const now = await sideOf(after, rulesAfter && { rules: rulesAfter });
  return compareSides(old, now, options);
}

/** Each case is a spec of its own: its text after the change, and before it unless that is PLAIN. */
export async function diffOf(cases, { before = {}, after = {}, removed = [], ...options } = {}) {
  const specs = (pick) =>
    Object.fromEntries(
      Object.entries(cases).map(([name, texts]) => {
        const text = pick([texts].flat()).replaceAll('NAME', name);
        return [`tests/${name}.spec.ts`, text.includes('import { test') ? text : IMPORT + text];
      }),
    );
  const old = { ...specs((texts) => texts.at(-2) ?? PLAIN), ...before };
  const now = { ...old, ...specs((texts) => texts.at(-1)), ...after };
  for (const file of removed) delete now[file];
  const { problems } = await changeOf(old, now, options);
  const found = problems.map(({ file, kind }) => `${file.replace(/^tests\/|\.spec\.ts$/g, '')} ${kind}`);
  return { problems, found: found.sort() };
}

export const each = (kind, cases) => Object.keys(cases).map((name) => `${name} ${kind}`);
