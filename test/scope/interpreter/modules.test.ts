import path from 'node:path';
import { expect, test } from 'vitest';
import { HEADER, ROOT, read, readerOf, summary } from './support.js';

const FIXTURES =
  "import { test as base } from '@playwright/test'; export const it = base.extend({}); export default it;";
const npmPackage = (code, manifest = {}) => ({
  'node_modules/kit/package.json': JSON.stringify({ name: 'kit', main: 'index.js', ...manifest }),
  'node_modules/kit/index.js': code,
});

test.each([
  "import t from '@playwright/test'; t('a', f)",
  "import * as pw from 'playwright/test'; pw.mergeTests(pw.test, pw.default)('a', f)",
  "import { test as t } from '@playwright/experimental-ct-react'; t('a', f)",
  "require('@playwright/test')('a', f)",
  "import pw = require('@playwright/test'); pw.test('a', f)",
  "import { createRequire } from 'node:module'; createRequire(import.meta.url)('./fixtures').it('a', f)",
  "import { it } from './barrel'; it('a', f)",
  "import { renamed } from './barrel'; renamed('a', f)",
  "import { all } from './barrel'; all.default('a', f)",
  "import it from './common.cjs'; it('a', f)",
  "const { it } = await import('./fixtures'); it('a', f)",
  "import rows from './rows.json' with { type: 'json' }; rows.forEach((r) => test(r, f))",
  "import { a } from './cycle'; test(a(), f)",
])('follows %s', (source) => {
  const files = {
    'fixtures.ts': FIXTURES,
    'barrel.ts':
      "export * from './missing'; export * from './fixtures'; export * as all from './fixtures';" +
      "export { default as renamed } from './fixtures'; export type { T } from './types';",
    'common.cjs': "module.exports = require('@playwright/test').test;",
    'rows.json': '\uFEFF["a"]',
    'cycle.ts': "import { b } from './cycle2'; export const a = () => b; export const c = 'a';",
    'cycle2.ts': "import { c } from './cycle'; export const b = c;",
  };
  expect(summary(read(source, files))).toBe('a');
});

test.each([
  ["import './registers'; test('b', f)", 'a b'],
  ["import { x } from './between'; test('b', () => x)", 'a b'],
  ["import { x } from './registers'; let y: typeof x; test('b', f)", 'b'],
  ["test.describe('d', () => { require('./registers'); })", 'd>a'],
  ["if (U) require('./registers')", '?'],
  ["import('./registers')", '?'],
  ["import './adds'; import { rows } from './rows'; rows.forEach((r) => test(r, f))", 'a b'],
  ["import { copy } from './copies'; import './adds'; copy.forEach((r) => test(r, f))", 'a'],
  ["import './adds'; import { copy } from './copies'; copy.forEach((r) => test(r, f))", 'a b'],
  ["import { rows } from './rows'; if (U) rows.pop(); rows.forEach((r) => test(r, f))", '?'],
  ["import { x } from './broken'; test('a', () => x)", 'a'],
  ["import { x } from './broken'; test(x, f)", '?'],
])('loads modules as Playwright would in %s', (source, expected) => {
  const files = {
    'registers.ts': `${HEADER}test('a', f); export const x = 1;`,
    'between.ts': "export { x } from './registers';",
    'rows.ts': "export const rows = ['a'];",
    'adds.ts': "import { rows } from './rows'; rows.push('b');",
    'copies.ts': "import { rows } from './rows'; export const copy = [...rows];",
    'broken.ts': 'export const = ;',
  };
  expect(summary(read(source, files))).toBe(expected);
});

const TSC = `"use strict";
var __createBinding = (this && this.__createBinding) || (Object.create ? (function(o, m, k, k2) {
  if (k2 === undefined) k2 = k;
  var desc = Object.getOwnPropertyDescriptor(m, k);
  if (!desc || ("get" in desc ? !m.__esModule : desc.writable || desc.configurable)) desc = { enumerable: true, get: function() { return m[k]; } };
  Object.defineProperty(o, k2, desc);
}) : null);
var __exportStar = (this && this.__exportStar) || function(m, exports) {
  for (var p in m) if (p !== "default" && !Object.prototype.hasOwnProperty.call(exports, p)) __createBinding(exports, m, p);
};
Object.defineProperty(exports, "__esModule", { value: true });
__exportStar(require("@playwright/test"), exports);
__exportStar(require("not-installed"), exports);`;

const BABEL = `Object.defineProperty(exports, "__esModule", { value: true });
var _pw = require("@playwright/test");
Object.keys(_pw).forEach(function (key) {
  if (key === "default" || key === "__esModule") return;
  if (key in exports && exports[key] === _pw[key]) return;
  Object.defineProperty(exports, key, { enumerable: true, get: function () { return _pw[key]; } });
});`;

const ESBUILD = `var __defProp = Object.defineProperty;
var __export = (target, all) => { for (var name in all) __defProp(target, name, { get: all[name], enumerable: true }); };
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function")
    for (let key of Object.getOwnPropertyNames(from))
      if (!Object.prototype.hasOwnProperty.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = Object.getOwnPropertyDescriptor(from, key)) || desc.enumerable });
  return to;
};
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? Object.create(Object.getPrototypeOf(mod)) : {},
  __copyProps(isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target, mod));
var index_exports = {};
__export(index_exports, { test: () => test });
module.exports = __copyProps(__defProp({}, "__esModule", { value: true }), index_exports);
var import_fs = __toESM(require("fs")), import_path = __toESM(require("path"), 1), import_test = __toESM(require("@playwright/test"), 1);
var test = import_test.test.extend({ file: import_path.default.join(import_fs.default.realpathSync("."), "x") });`;

test.each(Object.entries({ TSC, BABEL, ESBUILD, ESM: "export { test } from '@playwright/test';" }))(
  'finds test in a package compiled to %s',
  (_, code) => {
    const source = "import { test as t } from 'kit'; t.describe('d', () => t('a', f))";
    expect(summary(read(source, npmPackage(code)))).toBe('d>a');
  },
);

test('reads a package only if a registration depends on it', () => {
  const files = npmPackage("exports.rows = ['a', 'b']; exports.log = () => {};");
  const entry = path.join(ROOT, 'node_modules/kit/index.js');
  expect(read("import { log } from 'kit'; log(); test('a', f)", files).filesRead).not.toContain(entry);
  const reading = read("import { rows } from 'kit'; for (const r of rows) test(r, f)", files);
  expect(summary(reading)).toBe('a b');
  expect(reading.filesRead).toContain(entry);
});

test('follows calls into a package that depends on Playwright', () => {
  const code = "exports.smoke = () => require('@playwright/test').test('a', () => {});";
  const files = npmPackage(code, { peerDependencies: { '@playwright/test': '*' } });
  expect(summary(read("import { smoke } from 'kit'; smoke(); test('b', f)", files))).toBe('a b');
});

test.each([
  "import { describe, it } from 'vitest'; import { sum } from './missing'; sum(); describe('d', () => it('a', () => {}));",
  "const test = require('node:test'); test('a', () => {});",
  "describe('d', () => { test.each([1])('a', () => {}); });",
])("ignores another runner's tests in %s", (source) => {
  expect(summary(readerOf({ 'a.spec.ts': source })())).toBe('');
});

test('lets no state leak from one reading into the next', () => {
  const readSpec = readerOf({
    'rows.ts': "export const rows = ['a'];",
    'more.json': '["b"]',
    'a.spec.ts': `${HEADER}import { rows } from './rows'; import more from './more.json';
      [...rows, ...more].map((r) => test(r + (globalThis.seen === 1 ? '!' : ''), f)); test([].mark ?? rows[0] + more[0], f);`,
    'b.spec.ts': `${HEADER}import { rows } from './rows'; import more from './more.json';
      rows.pop(); more.pop(); globalThis.seen = 1; Array.prototype.mark = 'x'; test.skip = f; unknown(Array, Object.prototype);`,
  });
  const before = readSpec();
  readSpec('b.spec.ts');
  expect(readSpec()).toEqual(before);
  expect(summary(before)).toBe('ab ?');
});
