import { marked } from 'marked';
import { expect, test } from 'vitest';
import { renderPage } from '../../src/output/html/page.js';
import { renderMarkdown } from '../../src/output/markdown.js';
import { renderVerdict } from '../../src/output/terminal.js';
import { finding, verdict } from '../support/verdicts.js';

const screen = { color: false, readSource: () => '' };
const row = (title, meaning, oldTestOnNewCode, newTestOnOldCode, detail = undefined) => ({
  ...{ file: 'a.ts', line: 1, column: 1, titlePath: [title] },
  ...{ meaning, oldTestOnNewCode, newTestOnOldCode, detail },
});
const gated = (tests, findings = []) => ({ ...verdict(findings), gate: { ...RANGE, tests } });
const RANGE = { check: 'against-base' as const, base: 'a', head: 'b', behaviours: [] };
const ROWS = [row('new', 'proves-change', 'none', 'failed'), row('<i>|x', 'weakened', 'failed', 'passed', '<b>|\n1')];

test('the terminal aligns the rows, the gravest first', () => {
  expect(renderVerdict(gated(ROWS), screen).split('\n').slice(0, 4)).toEqual([
    'Meaning             Old test, new code  New test, old code  Test',
    'weakened            fails               passes              a.ts:1:1 › <i>|x',
    expect.stringMatching(/^ {2}<b>\|.+1$/),
    'proves the change   –                   fails               a.ts:1:1 › new',
  ]);
});

test.each([
  ['Markdown', (shown) => marked.parse(renderMarkdown(shown, screen), { async: false })],
  ['HTML', (shown) => renderPage(shown, screen)],
])('%s has the same cells, with titles and values as text', (_, html) => {
  const [table] = /<table>.*<\/table>/s.exec(html(gated(ROWS)));
  const cells = [...table.matchAll(/<td>(.*?)<\/td>/gs)].map(([, cell]) => cell.replace(/<.*?>/g, ''));
  expect(cells.slice(0, 3)).toEqual(['weakened', 'fails', 'passes']);
  expect(cells.slice(4)).toEqual(['proves the change', '–', 'fails', 'a.ts:1:1 › new']);
  expect(table).not.toMatch(/<[ib]>/);
  expect(html(gated([]))).not.toContain('<table>');
});

test('a long table leaves room for the findings in Markdown', () => {
  const rows = Array(3000).fill(row('x'.repeat(900), 'refactored', 'passed', 'passed', 'y'.repeat(900)));
  expect(renderMarkdown(gated(rows, [finding({})]), screen)).toMatch(/and 2,950 more.*### error/s);
});
