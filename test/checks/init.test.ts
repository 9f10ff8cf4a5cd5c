import { expect, test } from 'vitest';
import { addReporter } from '../../src/checks/init/add-reporter.js';
import { DEFAULT, DEFINE, edited, FORMS, OWN, original } from './init-forms.js';

test.each(Object.entries(FORMS))('edits %s, once', (_name, form) => {
  expect(addReporter('playwright.config.ts', original(form))).toEqual({ text: edited(form) });
  expect(addReporter('playwright.config.ts', edited(form))).toEqual({ text: edited(form) });
});

test('an undefined branch keeps the default reporter', () => {
  expect(addReporter('c.js', `export default { reporter: a ? [${OWN}] : undefined };`)).toEqual({
    text: `export default { reporter: a ? [${OWN}] : ${DEFAULT} };`,
  });
});

test.each([
  ["import base from './base';\nexport default { reporter: 'dot', ...base };", 'may hold reporters (line 2)'],
  [`${DEFINE}import base from './base';\nexport default defineConfig(base, { retries: 1 });`, 'may hold reporters'],
  ["import { defineConfig } from './own';\nexport default defineConfig({});", 'may hold reporters'],
  ["import { reporter } from './base';\nexport default { reporter };", 'imported or computed'],
  ["export default { reporter: process.env.R ?? 'dot' };", 'imported or computed'],
  ["export default { get reporter() { return 'dot'; } };", 'imported or computed'],
  ["export default { [key]: 'dot' };", 'computed key'],
  ["export default { ...(ci && { reporter: 'dot' }) };", 'under a condition'],
  ["const c = {};\nif (ci) c.reporter = 'dot';\nexport default c;", 'changes c (line 2)'],
  ['const c = {};\nObject.assign(c, other);\nexport default c;', 'changes c'],
  ["let r = [['dot']];\nif (ci) r = [];\nexport default { reporter: r };", 'changes r'],
  ["const r: string = 'dot';\nexport default { reporter: r };", 'variable'],
  ["module.exports = {};\nmodule.exports.reporter = 'dot';", 'after the export'],
  ['const a = { ...a };\nexport default a;', 'before it has a value'],
  ["export { default } from './base';", 'no default export'],
  ['export default {', 'does not parse'],
])('leaves %j alone', (text, reason) => {
  expect(addReporter('playwright.config.ts', text)).toEqual({ reason: expect.stringContaining(reason) });
});
