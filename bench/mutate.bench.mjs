import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { measure, seconds, speedUp } from './support/measure.mjs';
import { commitAll, createProject, LEAFPROOF, PLAYWRIGHT } from './support/project.mjs';

const CHECKOUT = path.join(import.meta.dirname, '..');
const APPS = path.join(CHECKOUT, 'fixtures/projects/mutate');

export const SHOP = { name: 'shop', targets: ['public/cart.js', 'server/shipping.js'] };
export const TOOLBOX = {
  name: 'toolbox',
  packages: ['vite', 'react', 'react-dom'],
  targets: ['src/duration.ts', 'src/strength.ts'],
};

/** Stryker names the active mutant in the environment, which reaches the server but not the pages. */
const BRIDGE = `import { test as base } from '@playwright/test';

export { expect } from '@playwright/test';
export const test = base.extend({
  context: async ({ context }, use) => {
    const activate = (activeMutant) => { globalThis.__stryker__ = { activeMutant }; };
    await context.addInitScript(activate, process.env.__STRYKER_ACTIVE_MUTANT__);
    await use(context);
  },
});
`;

function copyOf({ name, packages = [] }) {
  const project = createProject({});
  fs.cpSync(path.join(APPS, name), project.root, { recursive: true });
  fs.cpSync(path.join(APPS, 'playwright.base.mjs'), project.path('playwright.base.mjs'));
  for (const folder of packages.map((name) => `node_modules/${name}`))
    fs.symlinkSync(path.join(CHECKOUT, folder), project.path(folder), 'junction');
  return project;
}

const describeResult = (file, { line, column }, replacement, isNoticed) =>
  `${file}:${line}:${column} ${replacement} ${isNoticed ? 'noticed' : 'survived'}`;

export function runStryker(app) {
  const config = {
    mutate: app.targets,
    commandRunner: { command: `node ${PLAYWRIGHT} test -x` },
    concurrency: 1,
    plugins: [],
    reporters: ['json'],
    // Stryker counts a timeout as noticing, so a busy machine must not cause one.
    timeoutMS: 300_000,
  };
  const [project, tools] = [copyOf(app), createProject({})];
  tools.write({ 'stryker/package.json': '{}' });
  execSync('npm install --ignore-scripts --no-audit --no-fund @stryker-mutator/core@9.6.1', {
    cwd: tools.path('stryker'),
    stdio: 'pipe',
  });
  project.write({ 'tests/fixtures.js': BRIDGE, 'stryker.config.json': JSON.stringify(config) });
  const usage = measure(project, [tools.path('stryker/node_modules/@stryker-mutator/core/bin/stryker.js'), 'run']);
  const { files } = JSON.parse(fs.readFileSync(project.path('reports/mutation/mutation.json'), 'utf8'));
  const results = Object.entries(files).flatMap(([file, { mutants }]) =>
    mutants.map(({ location, replacement, status }) =>
      describeResult(file, location.start, replacement, status !== 'Survived'),
    ),
  );
  return { ...usage, results: results.sort() };
}

export function runLeafproof(app) {
  const project = copyOf(app);
  commitAll(project);
  const targets = app.targets.map((file) => `--target=${file}`);
  const usage = measure(project, [LEAFPROOF, 'mutate', '--all', '--format=json', ...targets], { exitCodes: [1] });
  const results = JSON.parse(usage.stdout).mutants.map((mutant) =>
    describeResult(mutant.file, mutant, mutant.replacement, mutant.status === 'noticed'),
  );
  return { ...usage, results: results.sort() };
}

/** One round each, since Stryker takes minutes. Both use one Playwright worker. */
export default function* mutateAgainstStryker() {
  for (const app of [SHOP, TOOLBOX]) {
    const [ours, theirs] = [runLeafproof(app), runStryker(app)];
    assert.deepEqual(ours.results, theirs.results);
    const survivors = ours.results.filter((result) => result.endsWith('survived')).length;
    const label = `${app.name}, ${ours.results.length} mutants with ${survivors} survivors, against Stryker's command runner`;
    // No CPU time is given, since the probe sees neither browsers nor processes that are killed.
    const figures = `${seconds(ours.wall)} against ${seconds(theirs.wall)}, ${(theirs.wall / ours.wall).toFixed(1)}x`;
    yield { ...speedUp(label, ours, theirs, 6.5), figures };
  }
}
