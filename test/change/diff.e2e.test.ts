import { describe, expect, it } from 'vitest';
import { config, Project } from '../support/project.js';
import { BODY, IMPORT, OTHER, PLAIN, TOTAL, t, withTotal } from './specs.js';

async function diffOf(before, after, finished) {
  const project = new Project({ 'playwright.config.ts': config(), ...before }, finished);
  const base = await project.commit();
  project.write(after);
  const verdict = await project.json(['diff', '--since', base]);
  return { code: verdict.code, found: verdict.findings.map(({ file, kind }) => `${file} ${kind}`).sort() };
}

describe.concurrent('diff', () => {
  it('fails a change that loses a test or an assertion', async ({ onTestFinished }) => {
    const helper = (body) => `${IMPORT}export async function check(page) { ${body} }`;
    const before = {
      'tests/a.spec.ts': IMPORT + PLAIN + OTHER,
      'tests/b.spec.ts': `import { check } from './check';\n${IMPORT}${withTotal('await check(page);')}`,
      'tests/check.ts': helper(TOTAL),
    };
    const after = { 'tests/a.spec.ts': IMPORT + PLAIN, 'tests/check.ts': helper('') };
    expect(await diffOf(before, after, onTestFinished)).toEqual({
      code: 1,
      found: ['tests/a.spec.ts removed', 'tests/b.spec.ts fewer-assertions'],
    });
  });

  it("loads the base's own config", async ({ onTestFinished }) => {
    const before = {
      'tests/a.spec.ts': IMPORT + withTotal('await expect(page).toHaveScreenshot();'),
      'tests/b.spec.ts': IMPORT + OTHER,
    };
    const looser = "use: { defaultBrowserType: 'webkit' }, expect: { toHaveScreenshot: { maxDiffPixels: 9 } }";
    const after = { 'playwright.config.ts': config(`grepInvert: /pays/, ${looser}`) };
    expect(await diffOf(before, after, onTestFinished)).toEqual({
      code: 1,
      found: ['playwright.config.ts changed-check', 'playwright.config.ts loosened', 'tests/b.spec.ts newly-excluded'],
    });
  });

  it('passes a rename, and only warns of a new expected value', async ({ onTestFinished }) => {
    const before = { 'tests/a.spec.ts': IMPORT + PLAIN, 'tests/b.spec.ts': IMPORT + PLAIN };
    const after = {
      'tests/a.spec.ts': IMPORT + t('renamed', BODY),
      'tests/b.spec.ts': IMPORT + PLAIN.replace("'3'", "'4'"),
    };
    expect(await diffOf(before, after, onTestFinished)).toEqual({
      code: 0,
      found: ['tests/b.spec.ts changed-expectation'],
    });
  });
});
