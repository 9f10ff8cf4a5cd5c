export const OWN = "['leafproof/reporter']";
export const DEFAULT = `[[process.env.CI ? 'dot' : 'list'], ${OWN}]`;
export const DEFINE = "import { defineConfig } from '@playwright/test';\n";

// «…» marks what init must insert; every other character must stay.
export const FORMS = {
  'no key': `export default { retries: 0«, reporter: ${DEFAULT}» };`,
  'an empty object': `${DEFINE}export default defineConfig({« reporter: ${DEFAULT} »});`,
  'an empty object on two lines': `export default {«\n  reporter: ${DEFAULT},»\n};`,
  'tabs and a trailing comma': `export default {\n\tretries: 0, // none«\n\treporter: ${DEFAULT},»\n};`,
  'no trailing comma': `export default {\n    retries: (0)«,» // a, b)\n    // workers: 1,«\n    reporter: ${DEFAULT}»\n};`,
  'a string': `export default { reporter: «[[»'line'«], ${OWN}]» };`,
  'double quotes': 'export default { "reporter": «[[»"line"«], ["leafproof/reporter"]]» };',
  tuples: `export default { reporter: [['line'], ['json', { outputFile: 'r.json' }]«, ${OWN}»,] };`,
  'an empty array': `export default { reporter: [«${OWN}»] };`,
  'BOM and CRLF': `\uFEFF// \u{1F331}\r\nexport default {\r\n  reporter: [\r\n    ['line'],«\r\n    ${OWN},»\r\n  ],\r\n};\r\n`,
  'a conditional': `export default { reporter: process.env.CI ? [['dot']«, ${OWN}»] : «[[»'line'«], ${OWN}]» };`,
  'a spread in the array': `export default { reporter: [['line'], ...(process.env.CI ? [['dot']] : [])«, ${OWN}»] };`,
  'several arguments': `${DEFINE}export default defineConfig({ reporter: 'dot' }, { reporter: [['line']«, ${OWN}»] }, {});`,
  'an untyped local base': `${DEFINE}const base = { reporter: «[[»'line'«] as const, ${OWN} as const]» };\nexport default defineConfig({ ...base });`,
  'a spread with no reporters': `export default { ...(process.env.CI && { retries: 1 })«, reporter: ${DEFAULT}» };`,
  'a key after an unknown spread': `export default { ...JSON.parse('{}'), reporter: [['line']«, ${OWN}»] };`,
  'export default config': `const config: object = { reporter: [['line']«, ${OWN}»] };\nconfig.retries = 1;\nexport default config;`,
  'an import of the same name': `import { config as unused } from 'node:process';\nconst config = { reporter: [«${OWN}»] };\nexport default config;`,
  'export as default': `const config = { retries: 0«, reporter: ${DEFAULT}» };\nexport { config as default };`,
  'module.exports': `const { defineConfig: define } = require('@playwright/test');\nmodule.exports = define({ reporter: [['line']«, ${OWN}»] });`,
  'satisfies and as': `export default { reporter: [['line']«, ${OWN}»] as any } satisfies object;`,
  'a local const': `const reporter = [['line']«, ${OWN}»];\nif (process.env.CI) reporter.push(['dot']);\nexport default { reporter };`,
  'a mention in a comment': `// ${OWN}\nexport default { use: { reporter: 'x' }«, reporter: ${DEFAULT}» };`,
};
export const original = (form) => form.replace(/«[^»]*»/g, '');
export const edited = (form) => form.replace(/[«»]/g, '');
