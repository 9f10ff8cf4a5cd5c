import { afterAll, beforeAll, expect, test } from 'vitest';
import { behavioursIn } from '../../src/checks/gate/history.js';
import { unpairedCommits } from '../../src/checks/gate/red-then-green.js';
import { config, Project } from '../support/project.js';
import { COMMITS, RUNNING, SCAFFOLDS, sideFor } from './finding-examples/in-memory.js';
import { checkRow, exampleOf, PRODUCT, ROWS, START, specOf } from './finding-examples/page.js';

const rowsIn = (...sections) => ROWS.filter(({ section }) => sections.includes(section));

// One run serves them all. Each distinct example is a spec of its own.
const cells = [...new Set(rowsIn(RUNNING, SCAFFOLDS).flatMap(({ flagged, accepted }) => [flagged, accepted]))];
const fileOf = (cell) => `tests/example-${cells.indexOf(cell)}.spec.ts`;
const specs = Object.fromEntries(cells.map((cell) => [fileOf(cell), specOf(exampleOf(cell))]));
const project = new Project(
  { 'playwright.config.ts': config('workers: 1'), [PRODUCT]: START.product, ...specs },
  afterAll,
);
const verdicts = {};

beforeAll(async () => {
  verdicts[RUNNING] = await project.json(['run']);
  verdicts[SCAFFOLDS] = await project.json(['verify', '--mode', 'red', '--active']);
});

test.each(rowsIn(RUNNING, SCAFFOLDS))('the examples of $kind', (row) => {
  const { findings, tests } = verdicts[row.section];
  expect(tests).toHaveLength(cells.length);
  return checkRow(row, (cell) => findings.filter(({ file }) => file === fileOf(cell)));
});

test.each(rowsIn(COMMITS))('the examples of $kind', (row) =>
  checkRow(row, async (cell) => {
    const repository = new Project();
    const base = await repository.commit();
    for (const subject of exampleOf(cell).commits) await repository.commit(subject);
    const [behaviour] = await behavioursIn(repository.root, base, 'HEAD');
    return unpairedCommits(behaviour, await sideFor(START), false).problems;
  }),
);
