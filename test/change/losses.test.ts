import { describe, expect, it } from 'vitest';
import { rulesOf } from '../support/memory.js';
import {
  BODY,
  CHECK,
  COUNT,
  diffOf,
  dynamic,
  EACH_ROW,
  each,
  group,
  IMPORT,
  OTHER,
  PAGE_OBJECT,
  PLAIN,
  TITLE,
  TOTAL,
  t,
  table,
  VISIT,
  withTotal,
} from './specs.js';

describe('what a change loses', () => {
  it('finds tests that were removed, parked or left with fewer assertions', async () => {
    const removed = {
      besideDynamic: [dynamic(BODY) + OTHER, `${dynamic(BODY)}/* ${OTHER} */`],
      dynamicEmptied: [dynamic(BODY), ''],
      deleted: [PLAIN + OTHER, PLAIN],
      commented: [PLAIN + OTHER, `${PLAIN}/* ${OTHER} */`],
      replaced: t('searches', "await page.goto('/search'); await expect(page).toHaveURL('/search');"),
      lookalike: [
        t('adds', "await page.goto('/add'); await expect(page.getByRole('status')).toBeVisible();"),
        t('logs out', "await page.goto('/out'); await expect(page.getByRole('status')).toBeVisible();"),
      ],
      row: [table("{ id: 1, sum: '2' }, { id: 2, sum: '4' }"), table("{ id: 1, sum: '2' }")],
    };
    const skipped = {
      dynamicSkip: [dynamic(BODY), dynamic(BODY, 'test.skip')],
      dynamicReturn: [dynamic(BODY), dynamic(`return; ${BODY}`)],
      inStep: withTotal(`await test.step('total', async (step) => { step.skip(); ${TOTAL} });`),
      skip: t('NAME', BODY, 'test.skip'),
      fixme: t('NAME', BODY, 'test.fixme'),
      fail: t('NAME', BODY, 'test.fail'),
      only: t('NAME', BODY, 'test.only'),
      group: [group('g', PLAIN), group('g', PLAIN, 'test.describe.skip')],
      renamed: t('NAME for now', BODY, 'test.skip'),
      inBody: t('NAME', `test.skip(!!process.env.CI);\n${BODY}`),
      onInfo: t('NAME', `if (process.env.CI) info.fixme();\n${BODY}`),
      inSuite: `test.skip(({ browserName }) => browserName === 'webkit');\n${PLAIN}`,
      underIf: `if (process.env.CI) test.skip();\n${PLAIN}`,
      inHook: `test.beforeEach(({ isMobile }) => { test.skip(isMobile); });\n${PLAIN}`,
      inHelper: `const park = () => test.info().skip();\n${t('NAME', `park();\n${BODY}`)}`,
      picked: t('NAME', BODY, '(process.env.CI ? test.skip : test)'),
      widened: [
        t('NAME', `test.skip(process.env.A === '1');\n${BODY}`),
        t('NAME', `test.skip(process.env.A === '1' || !!process.env.CI);\n${BODY}`),
      ],
      expectsFailure: t('NAME', `test.info().expectedStatus = 'failed';\n${BODY}`),
      expectsAnything: `test.afterEach(({}, info) => { info.expectedStatus = info.status; });\n${PLAIN}`,
      errorsCleared: t('NAME', `${BODY}\ntest.info().errors.length = 0;`),
      errorsSpliced: t('NAME', `${BODY}\nconst { errors } = info; errors.splice(0);`),
      statusSet: t('NAME', `${BODY}\ninfo.status = 'passed';`),
      returns: t('NAME', `return;\n${BODY}`),
      returnsIf: withTotal(`if (process.env.CI) return;\n${TOTAL}`),
    };
    const fewer = {
      dynamicFewer: [dynamic(BODY), dynamic(TITLE)],
      errorAsserted: withTotal(`try { ${TOTAL} } catch (error) { expect(error).toBeDefined(); }`),
      seldomThrown: withTotal(`try { ${TOTAL} } catch (error) { if (process.env.X) throw error; }`),
      finallyReturns: withTotal(`try { ${TOTAL} } finally { return; }`),
      logged: withTotal(`await ${CHECK}.catch(console.log);`),
      handled: withTotal(`await ${CHECK}.then(() => {}, () => {});`),
      settled: withTotal(`await Promise.allSettled([${CHECK}]);`),
      timer: withTotal(`setTimeout(async () => { ${TOTAL} }, 1e6);`),
      helperReturns: withTotal(
        `const check = async (on) => { if (!on) return; ${TOTAL} }; await check(process.env.A);`,
      ),
      forOf: withTotal(`for (const row of await page.locator('tr').all()) { ${TOTAL} }`),
      counted: withTotal(`for (let i = 0; i < (await page.locator('tr').count()); i++) { ${TOTAL} }`),
      whileLoop: withTotal(`while (await page.isVisible('a')) { ${TOTAL} }`),
      mapped: withTotal(`await Promise.all((await page.locator('tr').all()).map(async () => { ${TOTAL} }));`),
      eachRow: withTotal(EACH_ROW),
      listener: withTotal(`page.on('load', async () => { ${TOTAL} });`),
      loopedCondition: [withTotal(EACH_ROW), withTotal(`if (process.env.NEVER) { ${EACH_ROW} }`)],
      trivial: withTotal('expect(3).toBe(3);'),
      conditional: withTotal(`if (process.env.NEVER) { ${TOTAL} }`),
      hookGone: [`test.afterEach(async ({ page }) => { ${TOTAL} });\n${PLAIN}`, PLAIN],
      dropped: withTotal(''),
      swallowed: withTotal(`try { ${TOTAL} } catch (error) { console.log(error); }`),
      caught: withTotal(TOTAL.replace(';', '.catch(() => {});')),
      dead: withTotal(`if (false) { ${TOTAL} }`),
      noMatcher: withTotal("expect(page.getByTestId('NAME'));"),
      uncalled: withTotal(`const check = async () => { ${TOTAL} };`),
      stepSkipped: withTotal(`await test.step.skip('total', async () => { ${TOTAL} });`),
      polled: [withTotal('await expect.poll(() => page.url()).toBe("/");'), withTotal('')],
      nodeAssert: ['ok(page.url());', ''].map((line) => `import { ok } from 'node:assert';\n${withTotal(line)}`),
      alias: ['check(1).toBe(1);', ''].map(
        (line) => `const check = expect.configure({ soft: true });\n${withTotal(line)}`,
      ),
      shorterLoop: ["'a', 'b'", "'a'"].map((ids) =>
        withTotal(`for (const id of [${ids}]) expect(page.url()).toContain(id);`),
      ),
      helperOnly: Array(2).fill(`import { check } from './check';\n${withTotal('await check(page);')}`),
    };
    const helper = (body) => ({ 'tests/check.ts': `${IMPORT}export async function check(page) { ${body} }` });
    const result = await diffOf(
      { ...removed, ...skipped, ...fewer, empty: PLAIN + t('new', VISIT) },
      {
        before: { ...helper(TOTAL), 'tests/file.spec.ts': IMPORT + PLAIN },
        after: helper(''),
        removed: ['tests/file.spec.ts'],
      },
    );
    expect(result.found).toEqual(
      [
        ...each('removed', { ...removed, file: true }),
        ...each('newly-skipped', skipped),
        ...each('fewer-assertions', fewer),
        'empty new-without-assertion',
        'noMatcher cannot-fail',
      ].sort(),
    );
  });

  it('finds tests that the config or a broken file no longer runs', async () => {
    const project = (name, more = {}) => ({ name, testMatch: [{ glob: `${name}*.spec.ts` }], ...more });
    const cases = {
      webkit: PLAIN,
      ignored: PLAIN,
      grepped: PLAIN,
      dropped: PLAIN,
      optional: PLAIN,
      repeated: PLAIN,
      restUnmatched: PLAIN,
      restBroken: `${PLAIN}}`,
      restDynamic: `if (process.env.ALL) ${PLAIN}`,
    };
    const result = await diffOf(
      { ...cases, kept: PLAIN },
      {
        rulesBefore: rulesOf(
          ...['ignored', 'grepped', 'dropped', 'optional', 'rest', 'kept', 'webkit'].map((name) => project(name)),
          project('repeated', { repeatEach: 3 }),
          { ...project('dropped'), name: 'second' },
        ),
        rulesAfter: rulesOf(
          project('ignored', { testIgnore: [{ glob: 'ignored.spec.ts' }] }),
          project('grepped', { grepInvert: [{ source: 'grepped', flags: '' }] }),
          project('dropped'),
          project('optional', { default: false }),
          project('repeated'),
          { name: 'rest', testMatch: [{ glob: 'rest[BD]*' }] },
          { ...project('webkit'), name: 'chromium2' },
          { ...project('kept'), name: 'renamed' },
        ),
      },
    );
    expect(result.found).toEqual(each('newly-excluded', cases).sort());
  });

  it('reports changed expectations and weaker matchers, with before and after', async () => {
    const matcher = (...calls) => calls.map((call) => withTotal(`await expect(page.locator('b')).${call};`));
    const changed = {
      literal: matcher("toHaveText('3')", "toHaveText('4')"),
      negated: matcher('toBeVisible()', 'toBeHidden()'),
      constant: [3, 4].map((sum) => `const SUM = ${sum};\n${withTotal('expect(await page.title()).toBe(SUM);')}`),
      row: [table("{ id: 1, sum: '2' }"), table("{ id: 1, sum: '3' }")],
      text: ['Paid', 'Failed'].map((text) => withTotal(`await expect(page.getByText('${text}')).toBeVisible();`)),
      other: withTotal('expect(page.url()).toBe("/");'),
    };
    const weaker = {
      truthy: matcher('toBe(3)', 'toBeTruthy()'),
      defined: matcher('toBe(3)', 'toBeDefined()'),
      partial: matcher('toEqual({ a: 1 })', 'toMatchObject({ a: 1 })'),
      contains: matcher("toHaveText('3')", "toContainText('3')"),
      visible: matcher("toHaveText('3')", 'toBeVisible()'),
      pattern: matcher("toHaveText('3')", 'toHaveText(/\\d/)'),
      any: matcher('toEqual({ a: 1 })', 'toEqual({ a: expect.any(Number) })'),
    };
    const unsure = {
      unreadable: `import { wrap } from 'absent';\ntest('NAME', wrap(async ({ page }) => { ${VISIT} }));`,
      conditional: withTotal(`if (await page.isVisible('b')) { ${TOTAL} } else { ${TOTAL.replace('3', '4')} }`),
      countedRows: [withTotal(`${COUNT}\n${TOTAL.replace("'))", "').first())")}`), withTotal(`${COUNT}\n${EACH_ROW}`)],
    };
    const result = await diffOf({ ...changed, ...weaker, ...unsure });
    const onLocators = ['defined cannot-fail', 'truthy cannot-fail'];
    expect(result.found).toEqual(
      [
        ...each('changed-expectation', changed),
        ...each('weaker-matcher', weaker),
        ...each('changed-check', unsure),
        ...onLocators,
      ].sort(),
    );
    expect(result.problems.find(({ file }) => file.includes('constant')).detail).toBe(
      'Before: expect(page.title()).toBe(3)\nAfter:  expect(page.title()).toBe(4)',
    );
  });

  it('finds nothing in changes that lose nothing', async () => {
    const lines = (ids) => ids.map((id) => `await expect(page.getByTestId('${id}')).toBeVisible();`).join('\n');
    const [first, second] = [t('title', VISIT + TITLE), t('total', VISIT + TOTAL)];
    const cases = {
      renamed: t('another name', BODY),
      renamedAndGrown: t('another name', `${BODY}\nawait page.reload();\n${TOTAL}`),
      sureLoop: withTotal(`do { ${TOTAL} } while (await page.isVisible('a'));`),
      addedLoop: withTotal(`${TOTAL}\n${EACH_ROW}\nif (info.errors.length > 0) info.annotations.pop();`),
      regrouped: [group('old', PLAIN), group('new', group('inner', PLAIN))],
      reordered: [PLAIN + OTHER, OTHER + PLAIN],
      reformatted: `// A comment.\r\n${PLAIN.replaceAll("'", '"').replaceAll(').', ')\r\n  .').replaceAll(';', '')}`,
      localHelper: `async function check(at, text) { await expect(at).toHaveText(text); }\n${withTotal("await check(page.getByTestId('NAME'), '3');")}`,
      importedHelper: `import * as checks from './checks';\n${withTotal("await checks.text(page, 'NAME', '3');")}`,
      pageObject: PAGE_OBJECT + withTotal("await new Cart(page).check('3');"),
      fromHook: `${PAGE_OBJECT}let cart;\ntest.beforeEach(({ page }) => { cart = new Cart(page); });\n${withTotal("await cart.check('3');")}`,
      fromFixture: `${PAGE_OBJECT}const it = test.extend({ cart: ({ page }, use) => use(new Cart(page)) });\n${t('NAME', `${VISIT}${TITLE}await cart.check('3');`, 'it', 'page, cart')}`,
      loop: [lines(['a', 'b']), `for (const id of ['a', 'b']) await expect(page.getByTestId(id)).toBeVisible();`].map(
        withTotal,
      ),
      mapped: [
        lines(['a', 'b']),
        `await Promise.all(['a', 'b'].map((id) => expect(page.getByTestId(id)).toBeVisible()));`,
      ].map(withTotal),
      step: withTotal(`await test.step('total', async () => { ${TOTAL} });`),
      retried: withTotal(`await expect(async () => { ${TOTAL} }).toPass();`),
      rethrown: withTotal(`try { ${TOTAL} } catch (error) { console.log(error); throw error; }`),
      patient: withTotal(TOTAL.replace("'3'", "'3', { timeout: 9000 }").replace('expect', 'expect.soft')),
      stronger: [withTotal(TOTAL.replace('toHaveText', 'toContainText')), PLAIN],
      webFirst: [
        withTotal(
          "expect(await page.locator('b').count()).toBe(2); expect(await page.locator('i').isVisible()).toBe(false);",
        ),
        withTotal("await expect(page.locator('b')).toHaveCount(2); await expect(page.locator('i')).toBeHidden();"),
      ],
      collected:
        PLAIN +
        t(
          'logs',
          "const logs = []; console.error = (line) => logs.push(line); for (const line of logs) expect(line).toBe('');",
        ),
      split: first + second,
      splitOff: t('NAME', VISIT + TITLE) + second,
      merged: [first + second, PLAIN],
      unskipped: [t('NAME', BODY, 'test.skip'), PLAIN],
      narrowed: ['', ' && !!process.env.B'].map((more) => t('NAME', `test.skip(!!process.env.A${more});\n${BODY}`)),
      scaffold: PLAIN + t('later', '', 'test.fixme'),
      dynamic: [dynamic(BODY) + PLAIN, PLAIN + dynamic(BODY).replace('IDS', 'NAMES')],
      dynamicHelper: [
        dynamic(TOTAL + TOTAL),
        `async function check(page) { ${TOTAL} }\n${dynamic('await check(page); await check(page);')}`,
      ],
      swapped: ["process.env.A === '1'", "'1' === process.env.A"].map((when) =>
        t('NAME', `test.skip(${when});\n${BODY}`),
      ),
      alwaysGuarded: [`if (!process.env.A) return; ${TOTAL}`, `if (process.env.A) { ${TOTAL} }`].map(withTotal),
      triedTwice: withTotal(`try { ${TOTAL} } catch { await page.reload(); ${TOTAL} }`),
      outOfHook: [`test.afterEach(async ({ page }) => { ${TOTAL} });\n${withTotal('')}`, PLAIN],
      movedFrom: [PLAIN + OTHER.replace('NAME', 'x'), PLAIN],
      movedTo: PLAIN + OTHER.replace('NAME', 'x'),
    };
    const withSetup = rulesOf(
      { name: 'setup', testMatch: [{ glob: '*.setup.ts' }] },
      { name: 'e2e', dependencies: ['setup'] },
    );
    const result = await diffOf(cases, {
      rulesBefore: withSetup,
      before: { 'tests/old.spec.ts': IMPORT + PLAIN },
      after: {
        'tests/deep/new.spec.ts': IMPORT + PLAIN,
        'tests/login.setup.ts': IMPORT + t('logs in', VISIT),
        'tests/checks.ts': `${IMPORT}export const text = (page, id, value) => expect(page.getByTestId(id)).toHaveText(value);`,
      },
      removed: ['tests/old.spec.ts'],
    });
    expect(result.found).toEqual([]);
  });
});

it('only a flawed check that the change brought in is reported', async () => {
  const unmatched = 'expect(await page.title());';
  const { found } = await diffOf({
    added: t('NAME', `${BODY}\n${unmatched}`),
    unawaited: withTotal(TOTAL.replace('await ', '')),
    moved: [t('NAME', `${BODY}\n${unmatched}`), t('NAME', `\n\n${unmatched}\n${BODY}`)],
    waits: PLAIN + t('redirects', "await page.waitForURL('/new');"),
  });
  expect(found).toEqual(['added cannot-fail', 'unawaited unfinished-assertion']);
});
