import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { event } from '../../commands/faults/projects.js';
import { hasProc, Stage, soon } from '../../commands/faults/stage.js';
import { checkout, IMPORT, Project } from '../../support/project.js';

// A click handler that is made but never called has two findings: one for the function, and one for its body.
const APPS = [
  {
    name: 'plain',
    // Line 6 of rounds.js never ends, settings.js runs when the server starts, and a test imports matches.ts.
    targets: ['src/rounds.js', 'src/settings.js', 'src/matches.ts'],
    missed: [
      'unnoticed-mutant src/rounds.js:1',
      'unnoticed-mutant src/rounds.js:7',
      'unnoticed-mutant src/settings.js:1',
      'unreached-mutant src/matches.ts:1',
    ],
    noticedAnyway: ['src/rounds.js:6'],
  },
  {
    name: 'react',
    packages: ['vite', 'react', 'react-dom'],
    targets: ['src/Order.tsx'],
    missed: [
      'unnoticed-mutant src/Order.tsx:5',
      'unnoticed-mutant src/Order.tsx:9',
      'unreached-mutant src/Order.tsx:9',
    ],
    noticedAnyway: ['src/Order.tsx:3'],
  },
  {
    name: 'vue',
    packages: ['vite', 'vue', '@vitejs'],
    build: 'node node_modules/vite/bin/vite.js build',
    targets: ['src/Order.vue'],
    missed: [
      'unnoticed-mutant src/Order.vue:11',
      'unnoticed-mutant src/Order.vue:12',
      'unreached-mutant src/Order.vue:12',
    ],
  },
  {
    name: 'rendered',
    packages: ['vue'],
    targets: ['src/prices.js'],
    missed: [
      'unnoticed-mutant src/prices.js:1',
      'unnoticed-mutant src/prices.js:2',
      'unreached-mutant src/prices.js:2',
    ],
  },
];

async function install({ name, packages = [], build }, finished) {
  const project = Project.fromFixture(`mutate/${name}`, finished);
  fs.cpSync(path.join(checkout, 'fixtures/projects/mutate/playwright.base.mjs'), project.path('playwright.base.mjs'));
  for (const folder of packages.map((name) => `node_modules/${name}`))
    fs.symlinkSync(path.join(checkout, folder), project.path(folder));
  project.write({ 'leafproof.config.json': JSON.stringify({ build }) });
  await project.commit();
  return project;
}

const placeOf = ({ file, line }) => `${file}:${line}`;
const errorsOf = ({ findings }) =>
  findings
    .filter(({ severity }) => severity === 'error')
    .map((finding) => `${finding.kind} ${placeOf(finding)}`)
    .sort();
const noticedOf = ({ mutants }) =>
  mutants
    .filter(({ status }) => status === 'noticed')
    .map(placeOf)
    .sort();

describe.concurrent.for(APPS)('mutate on the $name app', (app) => {
  const { targets, missed, noticedAnyway = [] } = app;
  const mutate = async (spec: string, finished) =>
    (await install(app, finished)).json(['mutate', spec, ...targets.map((file) => `--target=${file}`)], {});

  test('passes tests that check the values', async ({ onTestFinished }) => {
    const verdict = await mutate('tests/strong.spec.js', onTestFinished);
    expect(verdict).toMatchObject({ findings: [], outcome: 'pass', code: 0 });
    const lines = new Set([...missed.map((row) => row.split(' ')[1]), ...noticedAnyway]);
    expect(noticedOf(verdict)).toEqual([...lines].sort());
  });

  test('fails a test that only checks visibility, at the lines that it misses', async ({ onTestFinished }) => {
    const verdict = await mutate('tests/visible.spec.js', onTestFinished);
    expect(errorsOf(verdict)).toEqual(missed);
    expect(noticedOf(verdict)).toEqual(noticedAnyway);
    expect(verdict).toMatchObject({ outcome: 'failed', code: 1 });
  });
});

describe.runIf(hasProc).concurrent('mutate, stopped while a mutant is active,', () => {
  test.for([
    { signal: 'SIGINT', group: true, status: 130 },
    { signal: 'SIGKILL', group: false, status: 137 },
  ] as const)('by $signal leaves no instrumented file and no process', async (fault, { onTestFinished }) => {
    const project = await install(APPS[0], onTestFinished);
    project.write({
      'tests/waits.spec.js': `${IMPORT}test('waits for three rounds', async ({ page }) => {
        await page.goto('/');
        if ((await page.getByRole('status').textContent()) !== '3') { ${event('mutated')} await new Promise(() => {}); }
        await expect(page.getByRole('status')).toHaveText('3');
      });`,
    });
    const stage = new Stage(project, onTestFinished);
    const before = stage.userState();
    const args = ['mutate', 'tests/waits.spec.js', '--target=src/rounds.js'];
    expect(await stage.run(args, { ...fault, at: 'mutated' })).toMatchObject({ status: fault.status });
    if (fault.signal === 'SIGKILL') await soon(() => expect(stage.processes()).toEqual([]));
    else expect([stage.processes(), stage.temporaries()]).toEqual([[], []]);
    expect(stage.userState()).toEqual(before);
  });
});
