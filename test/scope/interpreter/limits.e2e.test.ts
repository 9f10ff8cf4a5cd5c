import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { config, IMPORT, Project, rows } from '../../support/project.js';
import { overruns, oversized } from './excesses.js';

const CAPPED = { NODE_OPTIONS: '--max-old-space-size=256' };
const projectWith = (files, finished) => new Project({ 'playwright.config.ts': config(), ...files }, finished);

test('a title that counts on state shared between specs fails with that cause', async () => {
  const spec = `${IMPORT}import { id } from './id'; test('case ' + id(), () => expect(Math.random()).toBeLessThan(1));`;
  const counter = 'let last = 0; export const id = () => ++last;';
  const project = projectWith({ 'tests/id.ts': counter, 'tests/a.spec.ts': spec, 'tests/b.spec.ts': spec });
  const verdict = await project.json(['run', '--', '--workers=1']);
  expect(rows(verdict)).toEqual(['not-run tests/b.spec.ts', 'unexplained-result tests/b.spec.ts']);
  expect(verdict.findings.find(({ kind }) => kind === 'unexplained-result').remedy).toContain(
    'a counter in a shared helper',
  );
});

describe.concurrent('through the CLI, in a heap of 256 MB', () => {
  // Only three specs of a project can pass the full limits.
  const groups = [overruns.slice(0, 3), overruns.slice(3, 6), overruns.slice(6), oversized];

  test.for(groups.map((group) => [group]))(
    'each excess is refused with its reason (%#)',
    async ([group], { onTestFinished }) => {
      const project = projectWith(Object.fromEntries(group.map(({ file, text }) => [file, text])), onTestFinished);
      const { leaves, unresolved } = await project.json(['scope'], CAPPED);
      expect(leaves).toEqual([]);
      for (const { file, reason } of group) {
        const found = unresolved.find((site) => site.file === file).reason;
        expect(found).toContain(reason);
        expect(found).not.toContain('lower limits');
      }
    },
  );

  test('200 specs that call one endless helper are all refused', async ({ onTestFinished }) => {
    const spec = `${IMPORT}import { spin } from './spin'; spin();`;
    const stuck = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`tests/${n}.spec.ts`, spec]));
    const project = projectWith(
      { ...stuck, 'tests/spin.ts': 'export function spin() { for (;;) {} }' },
      onTestFinished,
    );
    const { unresolved } = await project.json(['scope'], CAPPED);
    expect(unresolved).toHaveLength(200);
    expect(unresolved.filter(({ reason }) => reason.includes('lower limits')).length).toBeGreaterThan(190);
  });

  test('diff reads excessive test bodies, and links that lead in circles', async ({ onTestFinished }) => {
    const bodies = [
      'for (const a of LIST) for (const b of LIST) expect([a, LIST]).toBe(b)',
      `expect(page${'.a'.repeat(50_000)}).toBe(1)`,
      'expect(1 + loop).toBe(2)',
    ];
    const spec = (tests) =>
      `${IMPORT}import { loop } from './loop'; const LIST = Array(4e5).fill(0);\n${tests.map((body, n) => `test('${n}', ({ page }) => { ${body} });\n`).join('')}`;
    const project = projectWith({ 'tests/a.spec.ts': spec(bodies) }, onTestFinished);
    fs.symlinkSync('loop.ts', project.path('tests/loop.ts'));
    fs.symlinkSync('.', project.path('tests/here'));
    await project.commit();
    project.write({ 'tests/a.spec.ts': spec(bodies.with(2, '')) });
    expect(rows(await project.json(['diff', '--since', 'HEAD'], CAPPED))).toEqual(['fewer-assertions tests/a.spec.ts']);
  });

  test('50,000 tests from a JSON table are all listed', async ({ onTestFinished }) => {
    const table = Array.from({ length: 50_000 }, (_, id) => ({
      id,
      name: `Case ${id}`,
      url: `/item/${id}`,
      status: 200,
    }));
    const spec = `${IMPORT}import table from './table.json';
      for (const { name, url, status } of table)
        test(name.toLowerCase().replace(/\\W+/g, '-'), async ({ request }) => expect((await request.get(url)).status()).toBe(status));`;
    const project = projectWith({ 'tests/table.json': JSON.stringify(table), 'tests/a.spec.ts': spec }, onTestFinished);
    const { leaves, unresolved } = await project.json(['scope'], CAPPED);
    expect(unresolved).toEqual([]);
    expect(leaves.map(({ titlePath }) => titlePath[0])).toEqual(table.map(({ id }) => `case-${id}`));
  });
});
