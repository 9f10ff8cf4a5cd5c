import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { addReporter } from '../../src/checks/init/add-reporter.js';
import { IMPORT, Project } from '../support/project.js';

const OWN = "['leafproof/reporter']";
const DEFAULT = `[[process.env.CI ? 'dot' : 'list'], ${OWN}]`;
const DEFINE = "import { defineConfig } from '@playwright/test';\n";

// «…» marks what init must insert; every other character must stay.
const FORMS = {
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
const original = (form) => form.replace(/«[^»]*»/g, '');
const edited = (form) => form.replace(/[«»]/g, '');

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

describe.concurrent('leafproof init', () => {
  const spec = { 'a.spec.ts': `${IMPORT}test('a', () => { expect(1).toBe(1); });` };

  test('real Playwright loads every edited form, and finds the reporter in each', async (context) => {
    const forms = Object.values(FORMS).map((form, index) => [`form${index}.ts`, edited(form)]);
    const project = new Project(
      {
        ...spec,
        ...Object.fromEntries(forms),
        'playwright.config.ts': `${forms.map(([file], index) => `import c${index} from './${file}';`).join('\n')}
          const all = [${forms.map((_, index) => `c${index}`)}];
          console.log('with reporter:', all.filter((c) => c.reporter.some(([name]) => name === 'leafproof/reporter')).length);
          export default { reporter: all.flatMap((c) => c.reporter) };`,
      },
      context.onTestFinished,
    );
    const { code, stdout } = await project.playwright(['--list']);
    expect(stdout).toContain(`with reporter: ${forms.length}`);
    expect(code).toBe(0);
  });

  test('makes a plain run verifiable, keeps the file mode, and prints the CI step', async (context) => {
    const form = FORMS['BOM and CRLF'];
    const files = { ...spec, 'playwright.config.ts': original(form), '.github/workflows/ci.yml': '' };
    const project = new Project(files, context.onTestFinished);
    fs.chmodSync(project.path('playwright.config.ts'), 0o750);
    const { code, stdout } = await project.cli(['init']);
    expect(stdout).toMatch(/^Added .*In GitHub Actions.*- run: npx leafproof verify\n/s);
    expect(code).toBe(0);
    expect(await project.json(['init'])).toMatchObject({ code: 0, status: 'present', installed: true });
    expect(project.read('playwright.config.ts')).toBe(edited(form));
    expect(fs.statSync(project.path('playwright.config.ts')).mode & 0o777).toBe(0o750);
    await project.playwright();
    expect(await project.json(['verify'])).toMatchObject({ outcome: 'pass' });
  });

  test('names the folder and config in the step', async (context) => {
    const files = { '.git/HEAD': '', '.gitlab-ci.yml': '', 'web app/e2e: #1.ts': 'export default {};' };
    const project = new Project(files, context.onTestFinished);
    const { ci } = await project.json(['init', '--project-root', 'web app', '--config', 'e2e: #1.ts']);
    expect(ci.map(({ system, step }) => [system, parse(step)])).toEqual([
      ['GitLab CI', ["cd 'web app' && npx leafproof verify --config 'e2e: #1.ts'"]],
    ]);
  });

  test('prints the line where there is no config, or one that is not UTF-8', async (context) => {
    const project = new Project({}, context.onTestFinished);
    expect((await project.cli(['init'])).stdout).toContain(`\n  ${OWN},\n`);
    expect(fs.readdirSync(project.root)).toEqual(['node_modules']);
    const bytes = Buffer.from('// café\nexport default {};', 'latin1');
    fs.writeFileSync(project.path('playwright.config.js'), bytes);
    expect(await project.json(['init'])).toMatchObject({ status: 'manual', reason: 'it is not saved as UTF-8' });
    expect(fs.readFileSync(project.path('playwright.config.js'))).toEqual(bytes);
  });
});
