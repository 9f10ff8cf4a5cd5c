import { describe, expect, onTestFinished, test } from 'vitest';
import { dependentsOf } from '../../src/checks/edits/dependents.js';
import { changeOfEdit, screenOverlay } from '../../src/checks/edits/screen-edit.js';
import { titleKey } from '../../src/model/leaf.js';
import { openProject } from '../../src/project/project.js';
import { rulesOf } from '../support/memory.js';
import { OLD_SPEC, priceTest, Shop, spec } from '../support/scripted-agent.js';

const open = (files) => openProject({ projectRoot: new Shop(onTestFinished, files).root });

describe('the old tests that an edit may break', () => {
  const files = {
    'tests/help.ts': 'export const seed = 1;\n',
    'tests/want.txt': '1',
    'tests/helped.spec.ts': spec("import './help';", priceTest('helped', 20), priceTest('parked', 20, 'test.skip')),
    'tests/lists.spec.ts': spec("import fs from 'node:fs';\nfs.readdirSync('tests');", priceTest('lists', 20)),
  };

  test.for([
    ['tests/new.spec.ts', spec(priceTest('new', 20)), []],
    [OLD_SPEC, spec(priceTest('old', 20), priceTest('new', 20)), ['old']],
    ['tests/help.ts', 'export const seed = 2;\n', ['helped']],
    ['tests/want.txt', '2', ['helped', 'lists', 'old']],
    ['tests/want.txt', null, ['helped', 'lists', 'old']],
    ['tests/new.txt', '1', ['lists']],
  ] as const)('%s as %j', async ([file, content, expected]) => {
    const change = await changeOfEdit(await open(files), rulesOf(), { after: new Map([[file, content]]) });
    expect(
      dependentsOf(change)
        .flatMap(({ titlePath }) => titlePath)
        .sort(),
    ).toEqual(expected);
  });
});

describe('a repair', () => {
  const checks = (...ids: string[]) =>
    spec(`test('pays', async ({ page }) => {
      await page.getByTestId('${ids[0]}').click();
      ${ids
        .slice(1)
        .map((id, at) => `await expect(page.getByTestId('${id}')).toHaveText('${at}');`)
        .join('\n')}
    });`);
  const own = new Set([titleKey({ file: OLD_SPEC, titlePath: ['pays'] })]);

  test.for([
    ['a new test', null, checks('pay-now', 'sum', 'vat'), 'pass'],
    ['what the work added to an old test', checks('pay', 'total'), checks('pay', 'total', 'vat'), 'pass'],
    ["an old test's own assertion", checks('pay', 'total'), checks('pay', 'sum', 'tax'), 'failed'],
  ] as const)('of the locators in %s', async ([, original, repaired, outcome]) => {
    const project = await open({ [OLD_SPEC]: checks('pay', 'total', 'tax') });
    const [edit, originals] = [new Map([[OLD_SPEC, repaired]]), new Map([[OLD_SPEC, original]])];
    expect((await screenOverlay(project, rulesOf(), edit, own, originals)).outcome).toBe(outcome);
  });
});
