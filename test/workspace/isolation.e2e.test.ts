import { expect, it } from 'vitest';
import { createResolver } from '../../src/scope/modules/resolver.js';
import { diskTree } from '../../src/scope/source-tree.js';
import { createStateChecks } from '../../src/workspace/scaffolds/isolation.js';
import { IMPORT, Project } from '../support/project.js';

const scaffold = (body, parameters = '') => `test.skip('a', async (${parameters}) => { ${body} });`;
const USES_HELPER = `import { add } from './helper';\n${scaffold('add(1);')}`;

function stateCheck(name, spec, helper = '') {
  const project = new Project({
    'a.spec.ts': IMPORT + spec,
    'helper.ts': helper,
    'data.json': '[]',
    'node_modules/mock/index.js': '',
  });
  return createStateChecks(diskTree, createResolver(diskTree))[name](project.path('a.spec.ts'));
}

const needsRestart = (spec, helper) => stateCheck('needsIsolation', spec, helper);

it.each([
  [`const cart = []; ${scaffold('cart.push(1);')}`],
  [`const cart = []; const alias = cart; ${scaffold('alias.push(1);')}`],
  [`let count = 0; ${scaffold('count++;')}`],
  [`test.describe('d', () => { const cart = new Map(); ${scaffold('cart.set(1, 1);')} });`],
  [`function suite(cart) { ${scaffold('cart.push(1);')} } suite([]);`],
  [`for (const row of [{ items: [] }]) ${scaffold('row.items.push(1);')}`],
  [`const rows = [[]]; for (const row of rows) ${scaffold('row.push(1);')}`],
  [scaffold("process.env.MODE = 'x';")],
  [scaffold("process.chdir('..');")],
  [scaffold('globalThis.seen = true;')],
  [scaffold('setTimeout(() => expect(1).toBe(2), 100);')],
  [scaffold('test.info().project.metadata.seen = true;')],
  [scaffold('Date.now = () => 0;')],
  [scaffold('Object.assign(Math, { random: () => 0 });')],
  [scaffold('await browser.newContext();', '{ browser }')],
  [`test.beforeAll(() => {}); ${scaffold('')}`],
  [`const t = test.extend({ db: [async ({}, use) => use(1), { scope: 'worker' }] }); ${scaffold('')}`],
  [`const t = test.extend({ cart: [[], { option: true }] }); ${scaffold('')}`],
  [`const t = test.extend({ cart: makeFixture() }); ${scaffold('')}`],
  ["test.skip('a', makeBody());"],
  [scaffold('test.fail();')],
  [USES_HELPER, 'export const add = (info) => info.expectedStatus;'],
  [`import data from './data.json'; ${scaffold('data.push(1);')}`],
  [`import mock from 'mock'; ${scaffold('mock();')}`],
  [`import http from 'node:http'; ${scaffold('http.createServer();')}`],
  [USES_HELPER, 'const items = []; export const add = (item) => items.push(item);'],
  [USES_HELPER, 'export const add = makeCounter();'],
  [USES_HELPER, 'export function add() { add.calls = 1; }'],
  [USES_HELPER, 'class Store { static items = []; } export const add = (item) => Store.items.push(item);'],
  [USES_HELPER, 'module.exports = { items: [], add(item) { this.items.push(item); } };'],
  [USES_HELPER, 'export default new Map();'],
  [USES_HELPER, 'export class Cart { static one() { this.made ??= new Cart(); return this.made; } }'],
  [scaffold("const shop = require('./helper'); shop.currency = 'USD';"), "module.exports = { currency: 'EUR' };"],
])('restarts the worker for %s %s', (spec, helper) => {
  expect(needsRestart(spec, helper)).toBe(true);
});

it.each([
  [scaffold('const cart = []; let n = 0; [1].forEach((item) => { cart.push(item); n++; }); expect(cart).toEqual([]);')],
  [`const BASE = process.env.URL ?? 'http://shop'; ${scaffold('await page.goto(BASE);', '{ page }')}`],
  [`test.describe('d', () => { const price = 5; test.beforeEach(() => {}); ${scaffold('expect(price).toBe(6);')} });`],
  [`for (const n of [1, 2]) ${scaffold('expect(n).toBe(3);')}`],
  [`const t = test.extend({ cart: async ({}, use) => { const items = []; await use(items); } }); ${scaffold('')}`],
  [
    `test.use({ viewport: { width: 1, height: 1 } }); ${scaffold("const seen = []; await test.step('s', () => seen.push(1));")}`,
  ],
  [`import assert from 'node:assert'; import type { Mock } from 'mock'; ${scaffold('assert.fail();')}`],
  [
    USES_HELPER,
    'const RATE = 2; export enum Plan { Free } export function add(n) { let sum = 0; for (const i of [n]) sum += i * RATE; return sum; }',
  ],
  [
    USES_HELPER,
    'export class Cart { items = []; add(item) { this.items.push(item); } } export const add = (n) => new Cart().add(n);',
  ],
  [USES_HELPER, 'function add() { return 0; } module.exports = { add };'],
])('shares a worker for %s %s', (spec, helper) => {
  expect(needsRestart(spec, helper)).toBe(false);
});

it.each([
  [true, scaffold("await request.post('/');", '{ request }'), ''],
  [true, USES_HELPER, "import fs from 'node:fs'; export const add = () => fs.rmSync('x');"],
  [true, USES_HELPER, "export const add = () => fetch('/');"],
  [true, `import mock from 'mock'; ${scaffold('mock();')}`, ''],
  [false, USES_HELPER, "import path from 'node:path'; const items = []; export const add = (n) => items.push(n);"],
  [false, `import data from './data.json'; ${scaffold('data.push(1);')}`, ''],
])('can reach the disk or a server is %s for %s %s', (reaches, spec, helper) => {
  expect(stateCheck('reachesOutside', spec, helper)).toBe(reaches);
});
