import { describe, expect, it } from 'vitest';
import { config, IMPORT, Project, rows } from '../support/project.js';

const BASELINE = 'leafproof.baseline.json';
const SPEC = `${IMPORT}test('adds', () => { expect(5 * Math.sign(process.pid)).toBe(5); });\ntest.skip('wraps', () => { expect(1).toBe(2); });\n`;
const SUITE = { 'playwright.config.ts': config("testMatch: '*.spec.ts', retries: 1"), 'tests/a.spec.ts': SPEC };
const entries = (project) => JSON.parse(project.read(BASELINE)).accepted;

describe.concurrent('the baseline', () => {
  it('accepts old findings, keeps reasons, fails new ones and reports stale entries', async ({ onTestFinished }) => {
    const dynamic = (count) => IMPORT + "if (process.env.FULL) test('full', () => {});\n".repeat(count);
    const project = new Project(
      { ...SUITE, 'tests/b.spec.ts': `${dynamic(1)}test('empty', () => {});`, 'tests/lost.test.ts': SPEC },
      onTestFinished,
    );
    await project.record();
    expect(await project.json(['verify', '--update-baseline'])).toMatchObject({
      outcome: 'pass',
      findings: [],
      counts: { waived: 4 },
    });
    expect(entries(project).map(({ kind }) => kind)).toEqual([
      'skipped',
      'unresolved',
      'no-assertion',
      'uncollected-file',
    ]);

    project.write({
      [BASELINE]: `\uFEFF${project.read(BASELINE).replace('"reason":""', '"reason":"à venir"').replaceAll('\n', '\r\n')}`,
      'tests/a.spec.ts': `\n\n${SPEC}test.fixme('new', () => {});`,
      'tests/b.spec.ts': dynamic(2),
    });
    project.remove('tests/lost.test.ts');
    expect(rows(await project.json(['run']))).toEqual([
      'skipped tests/a.spec.ts',
      `stale-baseline ${BASELINE}`,
      `stale-baseline ${BASELINE}`,
      'unresolved tests/b.spec.ts',
      'unresolved tests/b.spec.ts',
    ]);
    await project.json(['verify', '--update-baseline']);
    expect(entries(project)).toMatchObject([
      { titlePath: ['new'] },
      { reason: 'à venir' },
      { kind: 'unresolved', count: 2 },
    ]);
  });
});

describe.concurrent('a change under review', () => {
  it('may record what the base had, but not what it brings', async ({ onTestFinished }) => {
    const project = new Project(SUITE, onTestFinished);
    await project.commit();
    await project.record();
    await project.json(['verify', '--update-baseline']);
    expect(await project.json(['verify', '--since', 'main'])).toMatchObject({ outcome: 'pass', counts: { waived: 1 } });

    project.write({ 'tests/a.spec.ts': `${SPEC}test.skip('new', () => { expect(3).toBe(4); });` });
    await project.record();
    await project.json(['verify', '--update-baseline']);
    project.write({ 'leafproof.config.json': '{ "severity": { "skipped": "off" } }' });
    expect(rows(await project.json(['verify', '--since', 'main']))).toEqual([
      `loosened ${BASELINE}`,
      'loosened leafproof.config.json',
      'skipped tests/a.spec.ts',
    ]);
    expect(await project.json(['verify', '--since', 'main', '--approved'])).toMatchObject({
      outcome: 'pass',
      counts: { waived: 4 },
    });
  });

  it('may leave an old test flaky, but not a changed one', async ({ onTestFinished }) => {
    const flaky = (title, extra = '') => `test('${title}', () => { expect(test.info().retry).toBe(1); ${extra} });\n`;
    const project = new Project(
      {
        ...SUITE,
        'leafproof.config.json': '{ "severity": { "flaky": "off" } }',
        'tests/a.spec.ts': IMPORT + flaky('old') + flaky('edited'),
      },
      onTestFinished,
    );
    await project.commit();
    project.write({
      'tests/a.spec.ts': IMPORT + flaky('old') + flaky('edited', 'expect(Math.sign(process.pid)).toBe(1);'),
    });
    expect((await project.json(['run', '--since', 'main', '--approved'])).findings).toMatchObject([
      { kind: 'flaky', severity: 'warning', titlePath: ['old'] },
      { kind: 'flaky', severity: 'error', titlePath: ['edited'] },
    ]);
  });

  it('may not take a test out of its lane, or out of a list that the config reads', async ({ onTestFinished }) => {
    const spec = (tag) =>
      `${IMPORT}test('pays', { tag: '${tag}' }, () => { expect(Math.sign(process.pid)).toBe(1); });`;
    const configWith = (fields) =>
      `import fs from 'node:fs';\n${config(`testIgnore: fs.readFileSync('ignored.txt', 'utf8'), ${fields}`)}`;
    const project = new Project(
      {
        'playwright.config.ts': configWith(''),
        'ignored.txt': 'none',
        'leafproof.config.json': '{ "lanes": { "pr": { "grep": "@pr" } } }',
        'tests/a.spec.ts': spec('@pr'),
        'tests/b.spec.ts': spec('@pr'),
      },
      onTestFinished,
    );
    await project.commit();
    const accepted = [{ kind: 'no-lane', file: 'tests/a.spec.ts', titlePath: ['pays'] }];
    project.write({
      'ignored.txt': 'b.spec.ts',
      'tests/a.spec.ts': spec('@later'),
      [BASELINE]: JSON.stringify({ version: 1, accepted }),
    });
    const lost = ['newly-excluded tests/a.spec.ts', 'newly-excluded tests/b.spec.ts'];
    expect(rows(await project.json(['diff', '--since', 'main']))).toEqual([`loosened ${BASELINE}`, ...lost]);
    project.write({ 'playwright.config.ts': configWith('ignoreSnapshots: true') });
    expect(rows(await project.json(['diff', '--since', 'main']))).toContain('loosened playwright.config.ts');
  });

  it('names the remedy in a shallow clone', async ({ onTestFinished }) => {
    const origin = new Project(SUITE, onTestFinished);
    await origin.commit();
    await origin.commit();
    await origin.git('clone', '-q', '--depth=1', `file://${origin.root}`, 'clone');
    const { code, stderr } = await origin.cli(['diff', '--since', 'HEAD~1', '--project-root', 'clone']);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(/shallow clone.*fetch-depth: 0/) });
  });
});
