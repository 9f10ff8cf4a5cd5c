import { expect, test } from 'vitest';
import { concludeReview } from '../../../src/checks/workflows/review/report.js';
import { reviewFiles } from '../../../src/checks/workflows/review/review.js';
import { scoreOf } from '../../../src/checks/workflows/review/score.js';
import { memoryTree, ROOT } from '../../support/memory.js';
import { IMPORT } from '../../support/project.js';

const CHECK = "await expect(page).toHaveTitle('Shop');";
const inTest = (body: string, title = 't') => `test('${title}', async ({ page }) => { ${body} });`;
const checking = (body: string, title = 't') => inTest(`${body}; ${CHECK}`, title);
const reviewOf = (text: string, others = {}) =>
  reviewFiles(memoryTree({ 'a.spec.ts': text, ...others }), ROOT, ['a.spec.ts']);
const rowsOf = (text: string) => scoreOf(reviewOf(text).violations).violations.map(({ row }) => row);
const nested = (depth: number) => `${"test.describe('d', () => {".repeat(depth)}${checking('')}${'});'.repeat(depth)}`;
const sharing = `let id = 0; ${checking('id++', 'a')} ${checking('await page.goto(String(id))', 'b')}`;
const three = ['a', 'b', 'c'].map((title) => checking('', title)).join('');

test.for([
  ['C1', "test.skip('t', () => {});", "// Until SHOP-12 is done.\ntest.skip('t', () => {});"],
  ['C1', checking('test.fixme()'), checking("test.fixme(true, 'the API is down')")],
  ['C2', checking('').replace('test', 'test.only'), checking("await page.goto('test.only(')")],
  ['C3', inTest("expect(page.getByText('a')).toBeTruthy()"), inTest("expect(await page.isVisible('a')).toBeTruthy()")],
  ['C4', inTest("await page.goto('/')"), `async function shown(page) { ${CHECK} } ${inTest('await shown(page)')}`],
  ['C6', inTest(`${CHECK} return; ${CHECK}`), inTest(`${CHECK} return;`)],
  ['H1', checking('await page.waitForTimeout(5)'), checking("await page.route('*', () => page.waitForTimeout(5))")],
  ['H1', checking('await new Promise((go) => setTimeout(go, 5))'), checking('test.setTimeout(5)')],
  [
    'H3',
    inTest(`if (await page.isVisible('a')) ${CHECK}`),
    inTest(`if (await page.isVisible('a')) ${CHECK} else ${CHECK}`),
  ],
  ['H3', inTest(`try { ${CHECK} } catch {}`), inTest(`try { ${CHECK} } catch (error) { throw error; }`)],
  ['H4', sharing, `${sharing} test.beforeEach(() => { id = 0; });`],
  ['H5', `${'\n'.repeat(999)}${checking('')}`, `${'\n'.repeat(998)}${checking('')}\n`],
  [
    'H10',
    inTest('expect(await page.evaluate(read)).toBeDefined()'),
    checking('expect(await page.evaluate(read)).toBeDefined()'),
  ],
  ['M4', three, `test.describe('d', () => { ${three} });`],
  [
    'M5',
    checking("await page.getByText('a').dispatchEvent('click')"),
    checking("await page.getByText('a').dispatchEvent('drop')"),
  ],
  ['M6', inTest(CHECK.replace('await', '')), checking('')],
  ['M7', nested(4), nested(3)],
  ['L1', checking("await page.click('div.cart')"), checking(`await page.click('[href="a.html"]')`)],
])('%s is found, and the nearest honest form is not (%#)', ([row, faulty, honest]) => {
  expect([rowsOf(IMPORT + faulty), rowsOf(IMPORT + honest)]).toEqual([[row], []]);
});

test('a unit test that calls only its mock is found', () => {
  const calling = (call: string) => `import { it, expect, vi } from 'vitest'; import { save } from './absent';
    it('t', () => { const write = vi.fn(); ${call}; expect(write).toHaveBeenCalled(); });`;
  expect([rowsOf(calling('write(1)')), rowsOf(calling('save(write)'))]).toEqual([['C5'], []]);
});

test("a helper's sleep is placed in the helper", () => {
  const helper = { 'cart.ts': 'export const open = (page) =>\r\n  page.waitForTimeout(5);\r\n' };
  const { violations } = reviewOf(`${IMPORT}import { open } from './cart';${checking('await open(page)')}`, helper);
  expect(violations).toMatchObject([{ file: 'cart.ts', line: 2, row: 'H1', code_snippet: 'page.waitForTimeout(5);' }]);
});

test.for(['test(', 'export {};'])('a file that yields no test is not approved: %s', (text) => {
  expect(concludeReview(reviewOf(text), []).status).toBe('Request Changes');
});

test.for([
  ['', 100, 'A', 'Approve'],
  ['L1', 99, 'A', 'Approve with Comments'],
  ['M4', 89, 'B', 'Approve with Comments'],
  ['H5 H5 H5 H5 H5', 79, 'C', 'Request Changes'],
  ['M6 '.repeat(16), 68, 'D', 'Request Changes'],
  ['C1', 69, 'D', 'Block'],
  ['C1 '.repeat(11), 0, 'F', 'Block'],
] as const)('%s scores %i', ([rows, score, grade, recommendation]) => {
  const violations = rows
    .split(' ')
    .filter(Boolean)
    .map((row, line) => ({ file: 'a', line, row, description: '' }));
  expect(scoreOf(violations as never)).toMatchObject({ score, grade, recommendation });
});
