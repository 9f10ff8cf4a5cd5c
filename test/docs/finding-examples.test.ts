import { expect, test } from 'vitest';
import { KINDS } from '../../src/reconcile/kinds.js';
import { COMMITS, IN_MEMORY, RUNNING, SCAFFOLDS } from './finding-examples/in-memory.js';
import { checkRow, exampleOf, ROWS } from './finding-examples/page.js';

test('each kind has one row of examples, in a section that a test runs', () => {
  const sections = [...Object.keys(IN_MEMORY), RUNNING, SCAFFOLDS, COMMITS];
  expect(ROWS.filter(({ section }) => !sections.includes(section))).toEqual([]);
  expect(ROWS.map(({ kind }) => kind).sort()).toEqual(Object.keys(KINDS).sort());
});

test.each(ROWS.filter(({ section }) => section in IN_MEMORY))('the examples of $kind', (row) =>
  checkRow(row, async (cell) => (await IN_MEMORY[row.section](exampleOf(cell))).findings),
);
