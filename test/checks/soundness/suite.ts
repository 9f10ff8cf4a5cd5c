import fs from 'node:fs';
import { config, IMPORT, type Project } from '../../support/project.js';
import { blob, json } from './changes.js';
import { steadied } from './steady.js';

/** Every failure that `FAULT` brings about has this in its message. */
export const MARK = 'seeded-fault';

export const SUITE = {
  'playwright.config.ts': config(`workers: 1, fullyParallel: true, globalTeardown: './tests/teardown.ts', projects: [
    { name: 'setup', testMatch: /setup/ },
    { name: '__proto__', dependencies: ['setup'], repeatEach: 2 },
    { name: 'constructor', dependencies: ['setup'], testIgnore: '**/total.*' },
  ]`),
  'src/app.ts': 'export const served = true;\n',
  'tests/teardown.ts': `export default () => { if (process.env.FAULT === 'teardown') throw new Error('${MARK}'); };\n`,
  'tests/setup.ts': `${IMPORT}test('signs in', () => {});\n`,
  'tests/rows.json': '["__proto__", "constructor"]\n',
  'tests/shared.ts': `${IMPORT}export const shared = () => test('shared', () => expect(Math.sign(process.pid)).toBe(1));\n`,
  'tests/total.spec.ts': `${IMPORT}test('totals', () => expect(2 * Math.sign(process.pid)).toBe(2));\n`,
  'tests/cart.spec.ts': `${IMPORT}import rows from './rows.json';
import { shared } from './shared';
test.describe('cart', () => {
  for (const row of rows) test(row, () => expect(row).toBeTruthy());
  test('pays', ({}, { project, retry }) => {
    test.skip(project.name === '__proto__', 'not there');
    expect(process.env.FAULT === 'first-try' && retry === 0, '${MARK}').toBe(false);
  });
});
shared();\n`,
};

export const RED_SUITE = {
  'playwright.config.ts': config("workers: 1, projects: [{ name: 'a' }]"),
  'tests/new.spec.ts': `${IMPORT}import assert from 'node:assert';
test('expects', () => { expect(Math.sign(process.pid)).toBe(2); });
test('asserts', () => { assert.equal(Math.sign(process.pid), 2); });\n`,
};

/** Runs Playwright once, and gives that run's bytes in each format, as if it had begun at this hour. */
export async function recordAll(project: Project, hour: number, args: string[] = [], env = {}) {
  const out = (file) => project.path(`node_modules/.runs/${hour}/${file}`);
  await project.record(['--reporter=json,blob', ...args], {
    LEAFPROOF_OUTPUT_DIR: out('evidence'),
    PLAYWRIGHT_JSON_OUTPUT_FILE: out('report.json'),
    PLAYWRIGHT_BLOB_OUTPUT_FILE: out('blob/report.zip'),
    ...env,
  });
  const run = fs.readdirSync(out('evidence')).find((file) => file.endsWith('.json'));
  const [evidence, report, zip] = [`evidence/${run}`, 'report.json', 'blob/report.zip'].map((file) =>
    fs.readFileSync(out(file)),
  );
  const steady = (format, bytes) => format.write(steadied(format.read(bytes), project.root, hour));
  return { evidence: steady(json, evidence), json: steady(json, report), blob: steady(blob, zip) };
}
