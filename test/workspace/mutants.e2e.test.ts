import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { checkout, IMPORT, Project } from '../support/project.js';

/** Each line has one mutant that matters, and the tests below reach it in a way of their own. */
const PRODUCT = `export const role = () => 'admin';
export const added = (count) => count + 1;
export const inChild = () => 'child';
export const isHealthy = () => true;
export const flakyOnly = () => 'unchecked';
export const seat = () => 'aisle';
export const late = () => 'late';
export const unread = 'unread';
export const save = (notes) => notes.push(1);
`;

const SERVER = `import { execFileSync } from 'node:child_process';
import http from 'node:http';
import * as app from './src/app.js';
const state = { count: 0, calls: 0, notes: [] };
const routes = {
  login: () => (state.role = app.role()),
  role: () => state.role,
  reset: () => (state.count = 0),
  add: () => (state.count = app.added(state.count)),
  count: () => state.count,
  child: () => execFileSync(process.execPath, ['child.js']),
  health: () => (app.isHealthy() ? 'up' : process.exit(1)),
  flaky: () => (app.flakyOnly(), ++state.calls % 2),
  book: () => (state.seat ??= app.seat()),
  save: () => app.save(state.notes),
  note: () => state.notes[0],
  lazy: async () => (await import('./src/lazy.js')).name,
  late: () => (app.late(), new Promise((resolve) => setTimeout(resolve, 600, 'done'))),
};
http.createServer(async (request, response) => response.end(String(await routes[request.url.slice(1)]()))).listen(process.env.APP_PORT);
`;

const GET = `${IMPORT}const get = async (request, name) => (await request.get(name)).text();\n`;
const says = (title, route, text) =>
  `test('${title}', async ({ request }) => { expect(await get(request, '${route}')).toBe('${text}'); });\n`;

test('mutants are judged across setup projects, serial groups, restarts and flaky tests', async ({
  onTestFinished,
}) => {
  const project = Project.fromFixture('mutate/plain', onTestFinished);
  for (const folder of ['src', 'tests']) fs.rmSync(project.path(folder), { recursive: true });
  fs.cpSync(path.join(checkout, 'fixtures/projects/mutate/playwright.base.mjs'), project.path('playwright.base.mjs'));
  project.write({
    'playwright.config.js': `import { servedBy } from './playwright.base.mjs';
      export default { ...servedBy('node server.js'), projects: [
        { name: 'setup', testMatch: 'login.js', teardown: 'teardown' },
        { name: 'teardown', testMatch: 'logout.js' },
        { name: 'main', dependencies: ['setup'] },
      ] };`,
    'server.js': SERVER,
    'child.js': "import { inChild } from './src/app.js'; process.stdout.write(inChild());",
    'src/app.js': PRODUCT,
    'src/lazy.js': "export const name = 'lazy';\n",
    'tests/login.js': `${GET}test('logs in', async ({ request }) => { await get(request, 'login'); });`,
    'tests/logout.js': GET + says('logs out', 'role', 'admin'),
    'tests/app.spec.js': `${GET + says('is an admin', 'role', 'admin')}
      test.describe.serial('counter', () => {
        test('adds', async ({ request }) => { await get(request, 'reset'); await expect(await request.get('add')).toBeOK(); });
        ${says('has one', 'count', '1')}
      });
      ${says('asks a child', 'child', 'child') + says('is up', 'health', 'up') + says('books', 'book', 'aisle')}
      ${says('loads on demand', 'lazy', 'lazy') + says('waits', 'late', 'done')}
      test('saves', async ({ request }) => { await request.post('save'); expect(await get(request, 'note')).toBe('1'); });`,
    'tests/flaky.spec.js': GET + says('fails every second time', 'flaky', '1'),
  });
  await project.commit();

  const { mutants } = await project.json(['mutate', '--target=src'], {});
  const outcomes = mutants.map(
    ({ file, line, status, noticedBy }) => `${file}:${line} ${noticedBy?.titlePath.at(-1) ?? status}`,
  );
  expect(outcomes.sort()).toEqual([
    'src/app.js:1 is an admin',
    'src/app.js:2 has one',
    'src/app.js:3 asks a child',
    'src/app.js:4 is up',
    'src/app.js:5 unnoticed',
    'src/app.js:6 books',
    'src/app.js:7 unnoticed',
    'src/app.js:8 unnoticed',
    'src/app.js:9 saves',
    'src/lazy.js:1 loads on demand',
  ]);
}, 300_000);
