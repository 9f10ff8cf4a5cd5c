import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { config, IMPORT, Project } from '../support/project.js';

describe.concurrent('the command line', () => {
  const FILES = {
    'web/playwright.config.ts': config(),
    'web/tests/a.spec.ts': `${IMPORT}test('runs', () => expect(Math.sign(process.pid)).toBe(1));\ntest.skip('parked', () => {});\n`,
  };
  const ROOT = ['--project-root', 'web'];
  const ANNOTATION = /^::error file=web\/tests\/a\.spec\.ts,line=3,/m;

  test('tells GitHub Actions by default, and writes each report', async ({ onTestFinished }) => {
    const project = new Project({ ...FILES, summary: 'earlier\n' }, onTestFinished);
    const env = {
      GITHUB_ACTIONS: 'true',
      GITHUB_WORKSPACE: project.root,
      GITHUB_STEP_SUMMARY: project.path('summary'),
    };
    const reports = ['out/v.json', 'v.md', 'v.sarif', 'v.HTML'].flatMap((name) => ['--report', name]);
    const run = await project.cli(['run', ...ROOT, ...reports], env);
    expect(run).toMatchObject({ code: 1, stdout: expect.stringMatching(ANNOTATION) });
    expect(run.stdout).toMatch(/\nFAILED .*\n$/);
    expect(project.read('summary')).toBe(`earlier\n\n${project.read('web/v.md')}`);
    expect(project.read('web/v.md')).toContain("> 3 | test.skip('parked'");
    expect(JSON.parse(project.read('web/out/v.json')).outcome).toBe('failed');
    expect(project.read('web/v.HTML')).toMatch(/^<!doctype html>/);

    const full = 'x'.repeat(2 ** 20 - 10);
    project.write({ summary: full });
    const sarif = await project.cli(['verify', ...ROOT, '--format', 'sarif'], env);
    expect(sarif).toMatchObject({ code: 1, stdout: project.read('web/v.sarif') });
    expect(sarif.stderr).toMatch(ANNOTATION);
    expect(sarif.stderr).toContain('job summary: it is full');
    expect(project.read('summary')).toBe(full);

    project.write({ summary: '' });
    const quiet = await project.cli(['verify', ...ROOT, '--no-github'], env);
    expect(quiet.stdout + quiet.stderr + project.read('summary')).not.toMatch(/::error|## leafproof/);
  });

  test('refuses a report before any test runs', async ({ onTestFinished }) => {
    const project = new Project({ ...FILES, 'web/package.json': '{}' }, onTestFinished);
    const result = await project.cli(['run', '--report', 'v.md', '--report', 'package.json', ...ROOT]);
    expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining('not a leafproof report') });
    expect(fs.readdirSync(project.path('web')).sort()).toEqual(['package.json', 'playwright.config.ts', 'tests']);
    expect(project.read('web/package.json')).toBe('{}');
  });
});
