import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupBy } from '../../src/model/collections.js';
import { config, IMPORT, Project } from '../support/project.js';
import { ROUNDS, SEED } from '../support/seeds.js';

/** The product counts what really happens to each assertion, whose id is its line. */
const PRODUCT = `import fs from 'node:fs';
const count = (event, id) => fs.appendFileSync('counters.log', event + ' ' + id + '\\n');
export const answer = (id, right) => (count('began', id), count(right ? 'passed' : 'failed', id), right ? 1 : 0);
export const later = async (id, right) => answer(id, right);
export const never = (id) => (count('began', id), new Promise(() => {}));
export const shows = (state) => state;
export const items = (length) => Array.from({ length }, (_, index) => index);
`;

const wrapper = fc.record({
  kind: fc.constantFrom('if', 'return', 'for', 'map', 'try', 'catch', 'settle', 'helper', 'step'),
  enters: fc.integer({ min: 0, max: 3 }).map((roll) => roll > 0),
});
const statement = fc.record({
  wrappers: fc.array(wrapper, { maxLength: 3 }),
  form: fc.constantFrom('plain', 'plain', 'awaited', 'awaited', 'dropped'),
  right: fc.boolean(),
});

/** A spec with one assertion on a line, and the lines of those that nothing awaits. */
function specOf(bodies) {
  const helpers = [];
  const wrap = (lines, { kind, enters }) => {
    const name = `helper${helpers.length}`;
    if (kind === 'helper') helpers.push([`async function ${name}() {`, ...lines, '}']);
    return {
      if: [`if (shows(${enters})) {`, ...lines, '}'],
      return: [`if (!shows(${enters})) return;`, ...lines],
      for: [`for (const item of items(${enters ? 2 : 0})) {`, ...lines, '}'],
      map: [`await Promise.all(items(${enters ? 2 : 0}).map(async () => {`, ...lines, '}));'],
      try: ['try {', ...lines, '} catch {}'],
      catch: ['await (async () => {', ...lines, '})().catch(() => {});'],
      settle: ['await Promise.allSettled([(async () => {', ...lines, '})()]);'],
      helper: [`await ${name}();`],
      step: ["await test.step('step', async () => {", ...lines, '});'],
    }[kind];
  };
  const linesOf = ({ wrappers, form, right }) => {
    const passes = right || !wrappers.some(({ kind }) => ['try', 'catch', 'settle'].includes(kind));
    const assertion = {
      plain: `expect(answer(ID, ${passes})).toBe(1);`,
      awaited: `await expect(later(ID, ${passes})).resolves.toBe(1);`,
      dropped: 'expect(never(ID)).resolves.toBe(1);',
    }[form];
    return wrappers.reduce(wrap, [assertion]);
  };
  const tests = bodies.flatMap((body, index) => [
    `test('t${index}', async () => {`,
    'expect(answer(ID, true)).toBe(1);',
    ...linesOf(body),
    '});',
  ]);
  const head = [IMPORT.trim(), "import { answer, items, later, never, shows } from '../src/product';"];
  const lines = [...head, ...tests, ...helpers.flat()].map((line, index) => line.replace('ID', `${index + 1}`));
  const numbersOf = (text) => lines.flatMap((line, index) => (line.includes(text) ? [index + 1] : []));
  return { text: lines.join('\n'), all: numbersOf('.toBe(1)'), dropped: numbersOf('expect(never(') };
}

const sorted = (numbers) => [...new Set<number>(numbers)].sort((a, b) => a - b);

test('reached, failed and unfinished agree with counters in generated tests', { timeout: 300_000 }, async () => {
  const { text, all, dropped } = specOf(fc.sample(statement, { seed: SEED, numRuns: 250 * ROUNDS }));
  const project = new Project({ 'playwright.config.ts': config(), 'src/product.ts': PRODUCT, 'tests/a.spec.ts': text });
  const { findings, counts } = await project.json(['run']);

  const events = project
    .read('counters.log')
    .split('\n')
    .map((line) => line.split(' '));
  const counted = (event) => sorted(events.filter(([name]) => name === event).map(([, id]) => Number(id)));
  const [began, passed, failed] = [counted('began'), counted('passed'), counted('failed')];
  const unreached = all.filter((line) => !began.includes(line) && !dropped.includes(line));
  const unfinished = began.filter((line) => !passed.includes(line) && !failed.includes(line));
  for (const lines of [failed, unreached, unfinished]) expect(lines.length).toBeGreaterThan(5);

  const [file] = fs.readdirSync(project.path('leafproof-report')).filter((name) => name.endsWith('.json'));
  const steps = JSON.parse(project.read(`leafproof-report/${file}`)).executions.map(
    ({ attempts }) => attempts[0].expects,
  );
  expect({
    began: sorted(steps.flatMap(({ ran }) => ran['tests/a.spec.ts'].map((point) => Number.parseInt(point, 10)))),
    failed: sorted(steps.flatMap((step) => step.failed ?? []).map(({ at }) => at.line)),
    unfinished: sorted(steps.flatMap((step) => step.unfinished ?? []).map(({ line }) => line)),
  }).toEqual({ began, failed, unfinished });

  const reported = groupBy(findings, ({ kind }) => [kind]);
  expect(Object.fromEntries([...reported].map(([kind, own]) => [kind, sorted(own.map(({ line }) => line))]))).toEqual({
    'ignored-failure': failed,
    'unreached-assertion': unreached,
    'unfinished-assertion': dropped,
  });
  expect(counts).toMatchObject({ assertions: all.length, assertionsProven: passed.length, assertionsNotMeasured: 0 });
});

test("a failed test is shown at its assertions, with each project's values", async () => {
  const project = new Project({
    'playwright.config.ts': config("projects: [{ name: 'north' }, { name: 'south' }], reporter: 'blob'"),
    'tests/helper.ts': `${IMPORT}export const checkName = (name) => expect.soft(name).toBe('east');\n`,
    'tests/a.spec.ts': `${IMPORT}import { checkName } from './helper';
test('names', ({}, { project }) => {
  checkName(project.name);
  expect.soft(project.retries).toBe(7);
});
test('cleared', ({}, info) => {
  expect.soft(info.retry).toBe(42);
  info.errors.length = 0;
  info.status = 'passed';
});`,
  });
  const { findings } = await project.json(['run']);
  expect(findings).toMatchObject([
    { kind: 'test-failed', file: 'tests/a.spec.ts', declaredIn: 'tests/helper.ts', line: 2, related: [{ line: 5 }] },
    { kind: 'ignored-failure', line: 8, projects: ['north', 'south'], detail: expect.stringContaining('Expected: 42') },
  ]);
  expect(findings[0].detail).toMatch(/^\[north\] .*"north".*Expected: 7.*\[south\] .*"south"/s);
  expect((await project.json(['verify', '--evidence', 'blob-report'])).findings).toEqual(findings);
  const { stdout } = await project.cli(['verify']);
  for (const text of ['"north"', '"south"', 'Expected: 7', 'Also failed: tests/a.spec.ts:5:'])
    expect(stdout).toContain(text);
});
