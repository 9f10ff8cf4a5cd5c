import assert from 'node:assert/strict';
import fs from 'node:fs';
import { extendEvidence } from './support/evidence.mjs';
import { growth } from './support/growth.mjs';
import { measure } from './support/measure.mjs';
import { commitAll, createProject, git, LEAFPROOF } from './support/project.mjs';
import { generateSuite } from './support/suite.mjs';

const SIZES = (process.env.BENCH_SIZES ?? '250,1000').split(',').map(Number);
const TESTS_PER_SPEC = 10;
const FAILED = {
  status: 'failed',
  assertions: 0,
  failures: [{ cause: 'assertion', message: 'Expected: 1\nReceived: 2' }],
};

function failEveryTest(project) {
  extendEvidence(project);
  const name = fs.readdirSync(project.path('leafproof-report')).find((file) => file.endsWith('.json'));
  const file = `leafproof-report/${name}`;
  const run = JSON.parse(fs.readFileSync(project.path(file), 'utf8'));
  const executions = run.executions.map((execution) => ({ ...execution, attempts: [FAILED] }));
  project.write({ [file]: JSON.stringify({ ...run, status: 'failed', executions }) });
}

function chainedPlan(length) {
  const issues = Array.from({ length }, (_, n) => ({ id: `i${n}`, title: `RED: ${n}`, needs: n ? [`i${n - 1}`] : [] }));
  return JSON.stringify({ version: 1, work: [{ id: 'w', title: 'One chain', issues }] });
}

function* casesOn(size) {
  const files = generateSuite({ specs: size, projects: 1 });
  const specs = Object.keys(files).filter((file) => file.startsWith('tests/'));
  const project = createProject(files);
  const cli = (...args) => measure(project, [LEAFPROOF, ...args], { exitCodes: [0, 1] });
  const rewrite = (edit) => project.write(Object.fromEntries(specs.map((spec) => [spec, edit(files[spec])])));
  /** Times a diff of the work tree that must have `expected` findings, and undoes the change. */
  const diff = (expected) => {
    const taken = cli('diff', '--since=HEAD', '--format=json');
    assert.equal(JSON.parse(taken.stdout).findings.length, expected);
    git(project, 'checkout', '-qf');
    return taken;
  };
  commitAll(project);

  failEveryTest(project);
  const failed = cli('verify', '--format=json', ...specs);
  assert.equal(JSON.parse(failed.stdout).findings.length, size * TESTS_PER_SPEC);
  yield ['verify, every test failed and every spec named', failed];
  yield ['the same as HTML', cli('verify', '--format=html', ...specs)];

  rewrite((text) => text.replaceAll('adds up', 'should add up').replaceAll('cart.add(', 'cart.add(await '));
  yield ['diff, a codemod of titles and bodies', diff(0)];

  rewrite((text) => text.replaceAll('    const expected', '    expect(cart.items).toEqual([]);\n$&'));
  const deleted = specs.filter((_, index) => index % 2);
  for (const spec of deleted) project.remove(spec);
  yield ['diff, half the specs deleted and the rest edited', diff(deleted.length * TESTS_PER_SPEC)];

  rewrite((text) => text.replace('of CURRENCIES', "of process.env.CURRENCIES.split(',')"));
  commitAll(project);
  rewrite((text) => text.replace('of CURRENCIES', "of process.env.MONEY.split(',')"));
  yield ['diff, every spec unresolved and edited', diff(0)];

  project.write({ 'leafproof.plan.yaml': chainedPlan(2 * size) });
  const planned = cli('dispatch', 'w', '--dry-run', '--format=json');
  assert.equal(JSON.parse(planned.stdout).layers.length, 2 * size);
  yield ['dispatch --dry-run, a chain of two sub-issues for each spec', planned];
}

export default function* wholesaleGrowth() {
  const bySize = SIZES.map((size) => [...casesOn(size)]);
  for (const [index, [label]] of bySize[0].entries())
    yield growth(
      label,
      bySize.map((cases) => cases[index][1]),
      SIZES,
    );
}
