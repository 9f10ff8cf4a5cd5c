import { describe, expect, test } from 'vitest';
import { ROOT, read, summary } from './support.js';

const FILES = {
  'package.json': '{}',
  'rows.csv': 'a\nb',
  'rows.json': '[{"name":"a"}]',
  'none.json': '[]',
  'orders/x.json': '{"name":"first"}',
  'orders/y.txt': '',
  'node_modules/parser/package.json': '{}',
  'node_modules/parser/index.js': 'exports.parse = (text) => text.split("\\n");',
};
const HEAD = `import fs from 'node:fs'; import { parse } from 'parser';
const text = (name) => fs.readFileSync(__dirname + '/' + name, 'utf8');\n`;
const withData = (source) => read(HEAD + source, FILES);

describe('tests from files', () => {
  test.each([
    ["for (const row of text('rows.csv').split('\\n')) test(row, f);", 'a b'],
    ["JSON.parse(text('rows.json')).forEach(({ name }) => test(name, f));", 'a'],
    ["for (const row of text('rows.csv').split('\\n')) if (row === 'z') test('z', f); else test(row, f);", 'a b'],
    [
      "for (const n of fs.readdirSync(__dirname + '/orders')) if (n.endsWith('.json')) test(JSON.parse(text('orders/' + n)).name, f);",
      'first',
    ],
    ["test('own', f); for (const row of JSON.parse(text('none.json'))) test(row, f);", 'own ?'],
    ["JSON.parse(text('none.json')).forEach((row) => test.describe(row, () => test('t', f)));", '?'],
  ])('%s', (source, expected) => expect(summary(withData(source))).toBe(expected));

  test.each([
    ["for (const row of parse(text('rows.csv').trim())) test(row.name, f);", true],
    ["parse(fs.readFileSync('rows.csv')).forEach((row) => test(`a ${row.name}`, f));", true],
    ["if (U) for (const row of parse(text('rows.csv'))) test(row.name, f);", undefined],
    ["for (const row of U ? parse(text('rows.csv')) : []) test(row.name, f);", undefined],
    ["for (const row of text('rows.csv').split('\\n').filter((row) => row === U)) test(row, f);", undefined],
    ["for (const row of parse(text('absent.csv'))) test(row.name, f);", undefined],
    ['for (const row of parse(text(U))) test(row.name, f);', undefined],
  ])('the listing settles only what files alone decide: %s', (source, listable) => {
    expect(withData(source).unresolved[0].listable).toBe(listable);
  });

  test.each([
    'for (const row of rows.filter((row) => row.env === X)) test(row.name, f);',
    'for (const row of rows.filter((row) => { if (X) return row.on; return true; })) test(row.name, f);',
    'for (const row of rows) if (row.env === X) test(row.name, f);',
    'for (const row of rows) if (row.on || X) test(row.name, f);',
    'for (const row of rows) if (row[X]) test(row.name, f);',
    'for (const row of rows) if ([X].includes(row.env)) test(row.name, f);',
    'rows.forEach((row) => { if (row.env !== X) return; test(row.name, f); });',
    'for (const row of rows.slice(0, X)) test(row.name, f);',
    'for (const row of rows) test(row.name + X, f);',
    "const options = { to: X }; for (const row of parse(text('rows.csv'), options)) test(row.name, f);",
    'rows.splice(X); for (const row of rows) test(row.name, f);',
    'rows.length = X; for (const row of rows) test(row.name, f);',
    'if (X) rows.pop(); for (const row of rows) test(row.name, f);',
    'const kept = []; if (X) for (const row of rows) kept.push(row); for (const row of kept) test(row.name, f);',
  ])('hidden rows are listed with a constant, and not with the environment: %s', (source) => {
    const isListable = (x) =>
      withData(`const X = ${x}; const rows = parse(text('rows.csv')); ${source}`)
        .unresolved.filter(({ loopLines }) => !loopLines)
        .map(({ listable }) => listable === true);
    expect(isListable('1')).toEqual([true]);
    expect(isListable('process.env.X')).toEqual([false]);
  });

  test.each([
    "for (const row of parse(text('rows.csv'))) { const url = U + row.path; test(row.name, () => url); }",
    "const load = () => { console.log(U); return parse(text('rows.csv')); }; for (const row of load()) test(row.name, f);",
  ])('an unknown that decides no test leaves the rows listable: %s', (source) => {
    expect(withData(source).unresolved[0].listable).toBe(true);
  });

  test('a file is source only if a registration depends on file data', () => {
    expect(withData("test(text('rows.csv'), f);").dataFiles).toEqual([`${ROOT}/rows.csv`]);
    expect(withData("const login = text('rows.json'); test('a', f);").dataFiles).toBeUndefined();
  });
});

describe('decorators', () => {
  test.each([
    ["const it = (title) => (method) => { test(title, method); }; class A { @it('a') a() {} @it('b') b() {} }", 'a b'],
    [
      `const it = (method, { name, addInitializer }) => addInitializer(() => test(name, method));
       const suite = (type, { name }) => { test.describe(name, () => { new type(); }); };
       @suite class A { @it a() {} }`,
      'A>a',
    ],
    [
      "const step = (method) => function () { return test.step('s', () => method.call(this)); }; class A { @step a() {} } test('t', f);",
      't',
    ],
    ["import { it } from 'absent'; class A { @it a() {} } test('t', f);", 't ?'],
  ])('%s', (source, expected) => expect(summary(read(source))).toBe(expected));
});

test.each([
  ['new Map([[1, 2]])', String(new Map())],
  ['new Set()', String(new Set())],
  ['new Date(0)', '?'],
  ['() => 1', '?'],
])('a row that holds %s has a title only if every machine prints it alike', (value, expected) => {
  expect(summary(read(`test(String(${value}), f);`))).toBe(expected);
});

test("playwright-bdd's test is Playwright's, and its steps are no tests", () => {
  const source = `import { test as base, createBdd } from 'playwright-bdd';
    const bdd = base.extend({}); createBdd(bdd).Then('a step', f); bdd('a scenario', f);`;
  expect(summary(read(source))).toBe('a scenario');
});

test.each([
  ['1.64.0', 'b'],
  ['1.65.0', 'a'],
])('of several path targets, Playwright %s takes %s', (version, expected) => {
  const files = {
    'tsconfig.json': '{"compilerOptions":{"paths":{"@d/*":["a/*","b/*"]}}}',
    'a/row.ts': "export default 'a';",
    'b/row.ts': "export default 'b';",
    'node_modules/@playwright/test/package.json': JSON.stringify({ version }),
  };
  expect(summary(read("import row from '@d/row'; test(row, f);", files))).toBe(expected);
});
