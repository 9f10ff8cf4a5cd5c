import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { alternate, measure, speedUp } from './support/measure.mjs';
import { createProject, LEAFPROOF } from './support/project.mjs';
import { generateSuite } from './support/suite.mjs';

const PACKAGES = 'eslint@10 eslint-plugin-playwright@2.12 @typescript-eslint/parser@8 typescript@5';

/** The plugin's rules about assertions that are missing, conditional, unawaited or always true. */
const RULES = [
  'expect-expect',
  'missing-playwright-await',
  'no-conditional-expect',
  'no-conditional-in-test',
  'no-standalone-expect',
  'no-unnecessary-assertions',
  'no-unused-locators',
  'valid-expect',
  'valid-expect-in-promise',
];

const ESLINT_CONFIG = `import parser from '@typescript-eslint/parser';
import playwright from 'eslint-plugin-playwright';

const rules = ${JSON.stringify(Object.fromEntries(RULES.map((rule) => [`playwright/${rule}`, 'error'])))};
export default [{ files: ['**/*.ts'], languageOptions: { parser }, plugins: { playwright }, rules }];
`;

/** Both tools must report it, which shows that they read the bodies. */
const FLAWED = `import { expect, test } from '@playwright/test';
test('has no matcher', async ({ page }) => { expect(await page.title()); });
`;

export default function* scopeCheckAgainstEslint() {
  const files = { ...generateSuite({ specs: 1000, projects: 3 }), 'tests/flawed.spec.ts': FLAWED };
  const project = createProject({ ...files, 'lint/package.json': '{}', 'lint/eslint.config.mjs': ESLINT_CONFIG });
  execSync(`npm install --ignore-scripts --no-audit --no-fund ${PACKAGES}`, {
    cwd: project.path('lint'),
    stdio: 'pipe',
  });

  const check = () => {
    project.remove('node_modules/.cache');
    return measure(project, [LEAFPROOF, 'scope', '--check', '--format=json'], { exitCodes: [1] });
  };
  const eslint = ['lint/node_modules/eslint/bin/eslint.js', '--config=lint/eslint.config.mjs', '--format=json'];
  const lint = () => measure(project, [...eslint, 'tests', 'support'], { exitCodes: [1] });

  const [ours, theirs] = alternate(3, check, lint);
  const found = JSON.parse(ours.stdout).findings.map(({ kind, file }) => `${kind} ${file}`);
  assert.deepEqual(found, ['cannot-fail tests/flawed.spec.ts']);
  const reported = JSON.parse(theirs.stdout).flatMap(({ messages }) => messages.map(({ ruleId }) => ruleId));
  assert.deepEqual(reported, ['playwright/expect-expect', 'playwright/valid-expect']);
  yield speedUp('1,000 specs, cold scope --check against ESLint with eslint-plugin-playwright', ours, theirs, 8);
}
