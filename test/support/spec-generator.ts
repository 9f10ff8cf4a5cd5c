import fc from 'fast-check';

/** A seeded source of choices. */
function chooser(seed: number) {
  const [stream] = fc.sample(fc.infiniteStream(fc.noBias(fc.nat())), { seed, numRuns: 1 });
  const below = (limit: number) => stream.next().value % limit;
  return { below, pick: (items) => items[below(items.length)] };
}

const SUPPORT = {
  'fixtures.ts': `import { test as base } from '@playwright/test';
export const test = base.extend({ user: 'ann' });
export const make = (role: string) => base.extend({ role });
export default test;`,
  'merged.ts': `import { mergeTests, test as base } from '@playwright/test';
import { test as first } from './fixtures.js';
export const test = mergeTests(first, base.extend({ cart: 1 }));`,
  'barrel/index.ts': "export * from '../merged.js';\nexport { test as it } from '../fixtures.js';",
  'data.ts': `export const NAMES = ['ann', 'bob @smoke'] as const;
export const ROWS = [{ id: 1, on: true }, { id: 2, on: false }, { id: 3, on: true }];
export enum Size { Small = 's', Large = 'l' }`,
  'helpers.ts': `import { test } from './fixtures.js';
export function one(title: string) {
  test(title, async () => {});
}
export const suite = (t, title, { times = 2 } = {}) => {
  t.describe(title, () => {
    for (let i = 0; i < times; i++) t(\`case \${i}\`, () => {});
  });
};`,
  'rows.json': '[{ "name": "x" }, { "name": "y @slow" }]',
};

/** Each gives the lines that bind Playwright's `test`, and the expression that names it. */
const IMPORT_BINDINGS = [
  () => ["import { test } from '@playwright/test';", 'test'],
  () => ["import { test as it } from '@playwright/test';", 'it'],
  () => ["import check from '@playwright/test';", 'check'],
  () => ["import * as pw from '@playwright/test';", 'pw.test'],
  () => ["import * as pw from '@playwright/test';\nconst { test: t } = pw;", 't'],
  () => ["import { test as base } from 'playwright/test';\nexport const test = base.extend({});", 'test'],
  (from) => [`import { test } from '${from}/fixtures.js';`, 'test'],
  (from) => [`import spec from '${from}/fixtures.js';`, 'spec'],
  (from) => [`import { make } from '${from}/fixtures.js';\nconst test = make('admin');`, 'test'],
  (from) => [`import { test } from '${from}/barrel/index.js';`, 'test'],
  (from) => [`import { it } from '${from}/barrel/index.js';\nconst alias = it;`, 'alias'],
  (from) => [`import { test } from '${from.replace(/^[./]*/, '@/')}/merged';`, 'test'],
];
const REQUIRE_BINDINGS = [
  () => ["const { test } = require('@playwright/test');", 'test'],
  () => ["const pw = require('@playwright/test');", 'pw.test'],
  (from) => [`const it = require('${from}/barrel').it;`, 'it'],
  (from) => [`const { test: base } = require('${from}/fixtures');\nconst test = base.extend({});`, 'test'],
];

/** Each gives a loop's opening, its closing, and an expression that differs in every turn. */
const LOOPS = [
  (v) => [`for (const ${v} of ['a', 'b']) {`, '}', v],
  (v) => [`for (let ${v} = 1; ${v} <= 2; ${v}++) {`, '}', `${v} * 10`],
  (v) => [`for (const ${v} in { b: 1, 2: 1, a: 1 }) {`, '}', v],
  (v) => [`NAMES.forEach((${v}, at${v}) => {`, '});', `${v}.toUpperCase() + at${v}`],
  (v) => [`ROWS.filter((row) => row.on).map(({ id: ${v} }) => {`, '});', v],
  (v) => [`for (const ${v} of ROWS) { if (!${v}.on) continue;`, '}', `JSON.stringify(${v})`],
  (v) => [`for (const [${v}, of${v}] of Object.entries(Size)) {`, '}', `[${v}, of${v}].join('=')`],
  (v) => [`for (const { name: ${v} } of rows) {`, '}', v],
  (v) => [`Array.from({ length: 2 }, (_, i) => i).forEach(function (${v}) {`, '});', `String(${v}).padStart(2, '0')`],
  (v) => [`for (const ${v} of new Set([...'p,q,p'.split(',')])) {`, '}', v],
  (v) => [`{ let ${v} = 2; while (${v}--) {`, '} }', `${v} ? 'odd' : 'even'`],
];

const CALLEES = [
  ...Array(5).fill((t) => t),
  ...['skip', 'fixme', 'fail', 'only', 'fail.only'].map((modifier) => (t) => `${t}.${modifier}`),
  (t) => `${t}\n  .skip`,
  (t) => `${t}['skip']`,
  (t) => `(${t})`,
  (t) => `(0, ${t})`,
  (t) => `${t} `,
  (t) => `${t} /* why */ `,
  (t) => `${t}?.`,
  (t) => `${t}.extend({})`,
  (t) => `/* \u{1F331} */\t${t}`,
];
const TYPED_CALLEES = [(t) => `${t}!`, (t) => `(${t} as any)`, (t) => `(${t}.skip as any)`];
const DESCRIBES = ['', '', '.serial', '.skip', '.fixme'];

/** What only running can tell: these must be called unresolved, or else be right. */
const UNKNOWABLE = [
  (t) => `if (!process.env.ABSENT) ${t}('by environment', () => {});`,
  (t) => `${t}(\`on \${process.platform}\`, () => {});`,
  (t) => `for (const key of Object.keys(process.versions).slice(0, 2)) ${t}(key, () => {});`,
];

function generateSpec({ below, pick }, { esm, typed, from }) {
  const requires = !esm && below(3) === 0;
  const [binding, t] = pick(requires ? REQUIRE_BINDINGS : IMPORT_BINDINGS)(from);
  const load = (names, file) =>
    requires ? `const ${names} = require('${from}/${file}');` : `import ${names} from '${from}/${file}';`;
  let count = 0;

  function block(depth, variables) {
    return Array.from({ length: 1 + below(3) }, () => statement(depth, variables)).join('\n');
  }

  function statement(depth, variables) {
    const id = `n${count++}`;
    const text = `${id}${pick(['', '', ' @smoke', ' Slow', ' é'])}`;
    const title = pick([
      `\`${text}${variables.map((variable) => ` \${${variable}}`).join('')}\``,
      [`'${text}'`, ...variables.map((variable) => `'/' + (${variable})`)].join(' + '),
    ]);
    const details = pick(['', '', "{ tag: '@smoke' }, ", "{ tag: ['@slow', '@ui'] }, "]);
    const leaf = () =>
      `${pick(typed ? [...CALLEES, ...TYPED_CALLEES] : CALLEES)(t)}(${title}, ${details}${pick(['async () => {}', 'function () {}'])});`;
    if (depth === 0) return leaf();
    const inner = (extra = []) => block(depth - 1, [...variables, ...extra]);
    return pick([
      leaf,
      leaf,
      () => `${t}.describe${pick(DESCRIBES)}(${title}, ${details}() => {\n${block(depth - 1, [])}\n});`,
      () => `${t}.describe(() => {\n${t}.beforeEach(() => {});\n${inner()}\n});`,
      () => `{ const { describe } = ${t}; describe(${title}, () => {\n${inner()}\n}); }`,
      ...Array(3).fill(() => {
        const [open, close, variable] = pick(LOOPS)(id);
        return `${open}\n${inner([variable])}\n${close}`;
      }),
      () => `${id}f('x'); ${id}f();\nfunction ${id}f(${id} = 'y') {\n${inner([id])}\n}`,
      () => `if (ROWS.length > ${below(6)}) {\n${inner()}\n} else {\n${inner()}\n}`,
      () => pick([`one(${title});`, `suite(${t}, ${title});`, `suite(${t}, ${title}, { times: 1 });`]),
      () => `{ const test = (title, body) => [title, body]; test('shadowed', () => {}); }\n${leaf()}`,
    ])();
  }

  const knowable = below(12) !== 0;
  const source = [
    binding,
    load('{ NAMES, ROWS, Size }', 'data.js'),
    load('{ one, suite }', 'helpers.js'),
    esm ? `import rows from '${from}/rows.json' with { type: 'json' };` : load('rows', 'rows.json'),
    block(3, []),
    knowable ? '' : pick(UNKNOWABLE)(t),
  ].join('\n');
  return { knowable, source: pick(['', '', '\uFEFF']) + source.replaceAll('\n', pick(['\n', '\n', '\r\n'])) };
}

const PROJECT_RULES = [
  ['', '', "testDir: './tests/cjs'", "testDir: './tests/esm'"],
  ['', '', "testMatch: '**/*.@(spec|e2e).*'", 'testMatch: [/\\.SPEC\\./gi, "(auth)/*.ts"]', "testMatch: '*[0-4].*.*'"],
  ['', '', "testIgnore: '**/(auth)/**'", 'testIgnore: /\\.m[jt]s$/', "testIgnore: ['.hidden/*', '*.{cjs,cts}']"],
  ['', '', 'grep: /@smoke/', 'grep: [/slow/i, /^p\\d cjs/]', 'grep: /s @cfg n\\d/g', 'grep: /@ui n\\d+/'],
  ['', '', 'grepInvert: /@slow @ui$/', 'grepInvert: [/auth/, /é/]'],
  ['', '', 'repeatEach: 2'],
];

/** A project of generated specs, and the names of those whose tests follow from the source alone. */
export function generateProject(seed: number, size: number) {
  const choose = chooser(seed);
  const { pick } = choose;
  const rules = () => PROJECT_RULES.map(pick).filter(Boolean).join(', ');
  const projects = ["{ name: 'all' }", ...[1, 2, 3].map((n) => `{ name: 'p${n}', ${rules()} }`)];
  const files = {
    'playwright.config.ts': `export default { testDir: './tests', ${pick(['', "tag: '@cfg',"])} projects: [${projects}] };`,
    'tsconfig.json': '{ "compilerOptions": { "allowJs": true, "paths": { "@/*": ["./*"] } } }',
  };
  for (const [format, type] of Object.entries({ esm: 'module', cjs: 'commonjs' })) {
    for (const top of ['tests', 'support']) files[`${top}/${format}/package.json`] = JSON.stringify({ type });
    for (const [name, text] of Object.entries(SUPPORT)) files[`support/${format}/${name}`] = text;
  }
  const knowable = [];
  for (let index = 0; index < size; index++) {
    const format = pick(['esm', 'cjs']);
    const extension = pick(['ts', 'ts', 'js', 'tsx', 'mts', 'mjs', 'cts', 'cjs']);
    const esm = extension.startsWith('m') || (format === 'esm' && !extension.startsWith('c'));
    const file = `tests/${format}/${pick(['cart', '(auth)', '.hidden'])}/f${index}.${pick(['spec', 'test', 'SPEC'])}.${extension}`;
    const spec = generateSpec(choose, {
      esm,
      typed: extension.includes('t'),
      from: `../../../support/${esm ? 'esm' : 'cjs'}`,
    });
    files[file] = spec.source;
    if (spec.knowable) knowable.push(file);
  }
  return { files, knowable };
}
