import fs from 'node:fs';
import { expect, it } from 'vitest';
import { namesPromises, Project } from '../support/project.js';

const QUICK = '{ timeout: 300 }';
const SHOWN = "await page.setContent('<p>one</p><p>two</p><h1>Cart</h1>');";

const CAUSES = {
  assertion: [
    'expect(1).toBe(2);',
    "expect(1, 'TypeError: a custom message').toBe(2);",
    "expect('strict mode violation ECONNREFUSED').toBe('Matcher error:');",
    "expect({ log: 'net::ERR_FAILED' }).toEqual({});",
    "await test.step('inner', () => expect(1).toBe(2));",
    "await test.step('boxed', () => expect(1).toBe(2), { box: true });",
    'expect.soft(1).toBe(2);',
    "expect({ code: 'ECONNREFUSED', tries: 0 }).toEqual({ code: 'ECONNREFUSED', tries: 3 });",
    "expect(1, 'tries after ECONNREFUSED').toBe(2);",
    "expect(() => { throw new Error('empty'); }).toThrow('negative'); // strict mode violation",
    `${SHOWN} await expect(page.getByText('Page crashed')).toBeVisible(${QUICK});`,
    `${SHOWN} await expect(() => expect(page.locator('#missing')).toBeVisible({ timeout: 900 })).toPass(${QUICK});`,
    'expect(undefined).toEqual({ total: 5 });',
    "expect(() => {}).toThrow('negative');",
    "await expect(Promise.resolve(1)).rejects.toThrow('x');",
    'await expect(Promise.resolve(1)).resolves.toBe(2);',
    'custom(1).toCost(2);',
    `await expect.poll(() => 1, ${QUICK}).toBe(2);`,
    "await expect.poll(() => 1, { timeout: 300, message: 'the total' }).toBe(2);",
    `await expect(() => expect(1).toBe(2)).toPass(${QUICK});`,
    `${SHOWN} await expect(page.locator('#missing')).toBeVisible(${QUICK});`,
    `${SHOWN} await expect(page.locator('h1')).toHaveText('Basket', ${QUICK});`,
    `${SHOWN} await expect(page.locator('p')).toHaveCount(3, ${QUICK});`,
    `${SHOWN} await expect(page).toHaveTitle('Shop', ${QUICK});`,
  ],
  'node-assert': ['assert.equal(1, 2);'],
  selector: [
    "await expect(page.click('p[')).rejects.toThrow('disabled');",
    `${SHOWN} await expect(page.locator('p')).toHaveText('one', ${QUICK});`,
    `${SHOWN} await expect(page.locator('p[')).toBeVisible(${QUICK});`,
    `${SHOWN} await expect(page.locator('p:nope')).toBeVisible(${QUICK});`,
    `${SHOWN} await expect(page.locator('//p[')).toBeVisible(${QUICK});`,
    `${SHOWN} await expect(page.locator('nope=1')).toBeVisible(${QUICK});`,
    `${SHOWN} await expect(page.locator('role=button[nope]')).toBeVisible(${QUICK});`,
  ],
  action: [`${SHOWN} await page.click('#missing', ${QUICK});`],
  connection: [
    'await page.goto(await closedUrl());',
    'await fetch(await closedUrl());',
    'await expect(page.request.get(await closedUrl())).rejects.toThrow(/403/);',
    'await expect(fetch(await closedUrl())).rejects.toThrow(/403/);',
    'await assert.rejects(fetch(await closedUrl()), /403/);',
    `const url = await closedUrl(); await expect(() => page.request.get(url)).toPass(${QUICK});`,
  ],
  'matcher-misuse': [
    "expect('five').toBeGreaterThan(4);",
    ...(namesPromises ? ['expect(Promise.resolve(2)).toBe(2);'] : []),
    'expect(Promise.resolve({ total: 2 })).toEqual({ total: 2 });',
    "await expect('text').toBeVisible();",
    'expect(undefined).toHaveLength(1);',
    `${SHOWN} await expect(page.locator('h1')).toHaveValue('x', ${QUICK});`,
    `${SHOWN} await expect(page.locator('h1')).toBeChecked(${QUICK});`,
    `${SHOWN} await expect(page.locator('h1')).toHaveText(5);`,
  ],
  'missing-snapshot': ["expect('a').toMatchSnapshot('a.txt');"],
  crash: [`${SHOWN} await page.close(); await expect(page.locator('h1')).toBeVisible(${QUICK});`],
  exception: [
    "throw new Error('expect(received).toBe(expected)');",
    "throw 'text';",
    'undefined.total;',
    'assert.throws(() => ({}).charge(-1), /negative/);',
    'assert.doesNotThrow(() => ({}).charge(-1));',
    "expect(() => { const [first] = undefined; }).toThrow('empty');",
    'expect(1).toBeNothing();',
    'custom(1).toThrowPlainly();',
    'try { expect(1).toBe(2); } catch (error) { throw new Error(error.message); }',
    "await expect(Promise.reject(new Error('down'))).resolves.toBe(1);",
    'expect(() => undefined.total).not.toThrow();',
    "expect(() => undefined.total).toThrow('negative');",
    `await expect.poll(() => { throw new Error('down'); }, ${QUICK}).toBe(2);`,
    `await expect.poll(() => new Promise(() => {}), ${QUICK}).toBe(2);`,
    `await expect(() => { throw new Error('down'); }).toPass(${QUICK});`,
    `let n = 0; await expect(() => { if (n++) throw new Error('down'); expect(1).toBe(2); }).toPass({ timeout: 500, intervals: [20] });`,
  ],
  timeout: ['test.setTimeout(200); await new Promise(() => {});'],
};

const PRELUDE = `import { test, expect } from '@playwright/test';
import assert from 'node:assert';
import net from 'node:net';
const custom = expect.extend({
  toCost: (actual, wanted) => ({ pass: actual === wanted, message: () => 'wrong price' }),
  toThrowPlainly() { throw new Error('broken matcher'); },
});
const closedUrl = () => new Promise((resolve) => {
  const server = net.createServer().listen(0, '127.0.0.1', () => {
    const url = 'http://127.0.0.1:' + server.address().port;
    server.close(() => resolve(url));
  });
});
`;

it('tells real assertion failures from every other failure, in real Chromium', async () => {
  const expected = Object.fromEntries(
    Object.entries(CAUSES).flatMap(([cause, bodies]) => bodies.map((body) => [body, cause])),
  );
  const project = Project.fromFixture('browser');
  project.remove('tests');
  // Expected failures keep one worker and one browser for all of them.
  const tests = Object.keys(expected).map(
    (body) =>
      `test.fail(${JSON.stringify(body)}, async (${body.includes('page') ? '{ page }' : ''}) => {\n${body}\n});`,
  );
  project.write({ 'tests/causes.spec.js': PRELUDE + tests.join('\n') });
  await project.playwright(['--update-snapshots=none']);
  const name = fs.readdirSync(project.path('leafproof-report')).find((file) => file.endsWith('.json'));
  const { executions } = JSON.parse(project.read(`leafproof-report/${name}`));
  const causes = executions.map(({ titlePath, attempts }) => [
    titlePath[0],
    attempts[0].failures.map(({ cause }) => cause).join(),
  ]);
  expect(Object.fromEntries(causes)).toEqual(expected);
});
