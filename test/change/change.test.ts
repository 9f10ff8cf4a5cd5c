import { describe, expect, it } from 'vitest';
import { compareSides } from '../../src/change/change.js';
import { sideOf } from '../support/memory.js';
import { BODY, changeOf, IMPORT, OTHER, PLAIN, TOTAL, t } from './specs.js';

const range = (length, item) => Array.from({ length }, (_, index) => item(index));
const SPEC = 'tests/a.spec.ts';
const CHECKED = `${IMPORT}import { check } from './check';\n${t('NAME', 'await check(page);')}`;
const helper = (body) => `${IMPORT}export async function check(page) { ${body} }`;
const stepped = (url) => IMPORT + t('NAME', `await test.step('opens', () => page.goto('${url}'));`);
const helped = (url) =>
  `${IMPORT}const open = (page) => page.goto('${url}');\n${t('NAME', `await open(page, '${url}');`)}`;
const hooked = (url) => `${IMPORT}test.beforeEach(({ page }) => page.goto('${url}'));\n${PLAIN}`;

describe('a change', () => {
  it.each([
    ['layout and comments', IMPORT + PLAIN, `${IMPORT}// Why.\r\n${PLAIN.replaceAll("'", '"')}`, []],
    ['the title', IMPORT + PLAIN, IMPORT + t('renamed', BODY), []],
    ['the body', IMPORT + PLAIN, IMPORT + t('NAME', `${BODY}await page.reload();`), ['code']],
    ['a step', stepped('/a'), stepped('/b'), ['code']],
    ['the body and a helper', helped('/a'), helped('/b'), ['code', 'helpers']],
    ['a hook', hooked('/a'), hooked('/b'), ['hooks']],
    ['a skip', IMPORT + PLAIN, IMPORT + t('NAME', BODY, 'test.skip'), ['modifiers']],
    ['a skip in the body', IMPORT + PLAIN, IMPORT + t('NAME', `test.skip(!!process.env.CI);${BODY}`), ['modifiers']],
  ])('names the parts that differ: %s', async (_, before, after, differs) => {
    const change = await changeOf({ [SPEC]: before }, { [SPEC]: after });
    const [leaf] = change.after.inventory.leaves;
    expect(change.keptAs(leaf)).toMatchObject({ before: { titlePath: ['NAME'] }, differs });
    expect(change.isNewOrChanged(leaf)).toBe(differs.length > 0);
  });

  it('follows a helper to the unchanged specs that use it', async () => {
    const files = { [SPEC]: CHECKED + OTHER, 'tests/check.ts': helper(TOTAL) };
    const change = await changeOf(files, { ...files, 'tests/check.ts': helper(`await page.reload();${TOTAL}`) });
    expect(change.changed).toMatchObject([{ after: { titlePath: ['NAME'] }, differs: ['helpers'] }]);
    expect(change.files).toEqual([{ file: 'tests/check.ts', role: 'test', status: 'modified' }]);
  });

  it('follows an import that now leads to another file', async () => {
    const files = { [SPEC]: CHECKED, 'tests/check/index.ts': helper(TOTAL) };
    const shadowed = { ...files, 'tests/check.ts': helper('') };
    expect((await changeOf(files, shadowed)).problems).toMatchObject([{ kind: 'fewer-assertions' }]);
    expect((await changeOf(shadowed, files)).changed).toHaveLength(1);
  });

  it('says which test a moved one was, and lists the added and the removed', async () => {
    const search = t('searches', "await page.goto('/search'); await expect(page).toHaveURL('/search');");
    const change = await changeOf({ [SPEC]: IMPORT + PLAIN + OTHER }, { 'tests/b.spec.ts': IMPORT + PLAIN + search });
    expect(change.keptAs({ file: 'tests/b.spec.ts', titlePath: ['NAME'] })?.before.file).toBe(SPEC);
    expect(change).toMatchObject({ added: [{ titlePath: ['searches'] }], removed: [{ titlePath: ['pays'] }] });
  });

  it('can leave the product out of what a test is', async () => {
    const spec = `${IMPORT}import { rate } from '../src/rate';\n${t('NAME', 'expect(rate()).toBe(2);')}`;
    const [before, after] = [1, 2].map((n) => ({ [SPEC]: spec, 'src/rate.ts': `export const rate = () => ${n};` }));
    expect((await changeOf(before, after)).changed).toHaveLength(1);
    expect((await changeOf(before, after, { overSameProduct: true })).changed).toEqual([]);
  });

  it('reads no spec that it cannot have touched', async () => {
    const files = Object.fromEntries(range(50, (n) => [`tests/${n}.spec.ts`, IMPORT + PLAIN]));
    const read = new Set();
    const watched = ({ tree, ...side }) => ({
      ...side,
      tree: { ...tree, readText: (file) => read.add(file) && tree.readText(file) },
    });
    const edited = { ...files, 'tests/7.spec.ts': IMPORT + PLAIN + OTHER };
    const change = compareSides(watched(await sideOf(files)), watched(await sideOf(edited)));
    expect([...read].filter((file) => file.endsWith('.spec.ts'))).toEqual([expect.stringMatching(/\b7\.spec/)]);
    expect(change.keptAs({ file: 'tests/8.spec.ts', titlePath: ['NAME'] })?.differs).toEqual([]);
  });

  it('finds the few losses in a codemod that rewrites every title and body', async () => {
    const suite = (title, action, edit = (text) => text) =>
      Object.fromEntries(
        range(60, (file) => [
          `tests/${action}/${file}.spec.ts`,
          IMPORT +
            range(10, (n) => file * 10 + n)
              .map((id) =>
                edit(
                  `test('${title} ${id}', async ({ page }) => { await page.goto('/${id}'); await page.${action}('a');
                  await expect(page).toHaveURL('/${id}'); await expect(page).toHaveTitle('Shop'); });`,
                  id,
                ),
              )
              .join('\n'),
        ]),
      );
    const edit = (text, id) => (id === 123 ? '' : id === 456 ? text.replace(/await [^;]*Shop'\);/, '') : text);
    const { problems } = await changeOf(suite('opens', 'click'), suite('should open', 'tap', edit));
    expect(problems.map(({ kind, titlePath }) => `${kind} ${titlePath}`).sort()).toEqual([
      'fewer-assertions should open 456',
      'removed opens 123',
    ]);
  });
});
