import { expect, it } from 'vitest';
import { config, IMPORT, Project, rows } from '../support/project.js';

it('traces criteria to passing tests', async () => {
  const project = new Project({
    'playwright.config.ts': config(),
    'story.md': `\uFEFF## ACCEPTANCE CRITERIA\r\n1. adds\r\n2. removes\r\n`,
    'tests/a.spec.ts': `${IMPORT}test('AC-1 adds', () => { expect(Math.random()).toBeLessThan(1); });\ntest('AC-20 removes', () => { expect(Math.random()).toBeLessThan(1); });`,
  });
  expect(rows(await project.json(['run', '--story', 'story.md']))).toEqual([
    'uncovered-criterion story.md',
    'unknown-criterion tests/a.spec.ts',
  ]);
  const { stdout } = await project.cli(['verify', '--story', 'story.md']);
  expect(stdout).toMatch(/AC-1 {2}adds +✓ tests\/a.spec.ts:2:\d+ › AC-1 adds\nAC-2 {2}removes +✗ no test/);
  project.write({ 'story.md': '- AC-1 adds\n- AC-20 removes\n' });
  expect(await project.json(['verify', '--story', 'story.md'])).toMatchObject({ outcome: 'pass' });
});

it('does not prove a criterion by a test that fails in one project', async () => {
  const project = new Project({
    'playwright.config.ts': config("projects: [{ name: 'a' }, { name: 'b' }]"),
    'story.md': '- AC-1 adds\n- AC-2 removes\n',
    'tests/a.spec.ts': `${IMPORT}test('AC-1', ({}, { project }) => { expect(project.name).toBe('a'); });
      test('AC-2', ({}, { project }) => { expect(project.name).toHaveLength(1); });`,
  });
  const { criteria, findings } = await project.json(['run', '--story', 'story.md']);
  expect(criteria).toMatchObject([{ tests: [{ proven: false }] }, { tests: [{ proven: true }] }]);
  expect(findings.filter(({ kind }) => kind === 'uncovered-criterion')).toMatchObject([
    { line: 1, remedy: expect.stringContaining('every project') },
  ]);
});
