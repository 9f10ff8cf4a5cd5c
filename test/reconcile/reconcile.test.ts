import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { reconcile } from '../../src/reconcile/reconcile.js';

const project = (id, fields = {}) => ({
  id,
  name: id,
  testDir: 'tests',
  testMatch: [],
  testIgnore: [],
  grep: [],
  grepInvert: [],
  dependencies: [],
  repeatEach: 1,
  default: true,
  respectGitIgnore: false,
  ...fields,
});
const rulesWith = (projects) => ({
  playwrightVersion: '1.66.1',
  configFile: 'playwright.config.ts',
  rootDir: 'tests',
  tags: [],
  globalScripts: [],
  projects,
});
const RULES = rulesWith([project('north'), project('south')]);
const SOURCES = { 'playwright.config.ts': 'c', 'tests/a.spec.ts': 'a' };

const identity = (title) => ({ file: 'tests/a.spec.ts', titlePath: [title], line: 2, column: 1 });
const leaf = (title, fields = {}) => ({ ...identity(title), projects: ['north', 'south'], tags: [], ...fields });
const inventory = (leaves, fields = {}) => ({
  version: 1,
  configDir: '.',
  rules: RULES,
  paths: [],
  leaves,
  unresolved: [],
  uncollected: [],
  excluded: [],
  sources: SOURCES,
  ...fields,
});
/** `statuses` is a list of attempts; "skip" is a deliberate skip and "fail!" an expected failure. */
const result = (title, projectId, statuses = 'passed', fields = {}) => ({
  ...identity(title),
  project: projectId,
  repetition: 0,
  expectedStatus: { skip: 'skipped', 'fail!': 'failed' }[statuses] ?? 'passed',
  attempts: statuses
    .split(' ')
    .filter(Boolean)
    .map((word) => ({
      status: { skip: 'skipped', 'fail!': 'failed' }[word] ?? word,
      assertions: 1,
      failures: [],
    })),
  ...fields,
});
const run = (executions, fields = {}) => ({
  format: 'leafproof-evidence',
  version: 1,
  id: 'id',
  startedAt: '2027-01-01T00:00:00Z',
  configFile: 'playwright.config.ts',
  status: 'passed',
  rules: RULES,
  selection: { filters: [] },
  sources: SOURCES,
  outputs: [],
  changedDuringRun: [],
  errors: [],
  executions,
  ...fields,
});
const both = (title) => [result(title, 'north'), result(title, 'south')];
const kinds = (verdict) => verdict.findings.map(({ kind, severity }) => (severity === 'error' ? kind : `(${kind})`));

describe('one leaf in two projects', () => {
  const LOWERED = {
    skipped: 'warning',
    flaky: 'warning',
    'expected-failure': 'warning',
    'test-failed': 'off',
    'not-run': 'off',
  };
  it.each([
    ['passed', 'passed', [], []],
    ['passed', 'skip', [], []],
    ['skip', 'skip', ['skipped'], ['(skipped)']],
    ['passed', 'skipped', ['not-run'], ['not-run']],
    ['passed', '', ['not-run'], ['not-run']],
    ['passed', 'skipped passed', [], []],
    ['passed', 'failed passed', ['flaky'], ['(flaky)']],
    ['passed', 'passed failed', ['test-failed'], ['test-failed']],
    ['passed', 'failed skipped', ['test-failed'], ['test-failed']],
    ['failed passed', '', ['not-run'], ['not-run']],
    ['passed', 'timedOut', ['timed-out'], ['timed-out']],
    ['passed', 'interrupted', ['interrupted'], ['interrupted']],
    ['passed', 'fail!', ['expected-failure'], ['(expected-failure)']],
    ['fail!', 'fail!', ['expected-failure'], ['expected-failure']],
  ])('[%s] and [%s] give %j, and %j with severities lowered', (north, south, strict, lowered) => {
    const owed = inventory([leaf('a'), leaf('other')]);
    const evidence = [run([result('a', 'north', north), result('a', 'south', south), ...both('other')])];
    expect(kinds(reconcile(owed, evidence))).toEqual(strict);
    const verdict = reconcile(owed, evidence, { severity: LOWERED });
    expect(kinds(verdict)).toEqual(lowered);
    expect(verdict.counts.waived).toBe(lowered.filter((kind) => kind.startsWith('(')).length);
  });
});

it('never passes when waivers leave nothing proven', () => {
  const evidence = [run([result('a', 'north', 'skip'), result('a', 'south', 'skip')])];
  expect(
    kinds(reconcile(inventory([leaf('a', { parked: 'skip' })]), evidence, { severity: { skipped: 'off' } })),
  ).toEqual(['no-tests']);
});

it('judges the results of an unresolved file whose finding is turned down', () => {
  const owed = inventory([], {
    unresolved: [{ file: 'tests/a.spec.ts', line: 1, column: 1, projects: ['north'], reason: 'env' }],
  });
  const evidence = [run([result('a', 'north'), result('b', 'north', 'failed')])];
  expect(kinds(reconcile(owed, evidence, { severity: { unresolved: 'off' } }))).toEqual(['test-failed']);
});

it('reports a result that the source does not give, once for all its projects', () => {
  const verdict = reconcile(inventory([leaf('a')]), [run([...both('a'), ...both('ghost')])]);
  expect(verdict.findings).toMatchObject([{ kind: 'unexplained-result', projects: ['north', 'south'] }]);
});

it('names the cause when Playwright gives a test another position', () => {
  const moved = both('a').map((execution) => ({ ...execution, line: 9 }));
  const { findings } = reconcile(inventory([leaf('a')]), [run(moved)]);
  expect(findings.find(({ kind }) => kind === 'unexplained-result').cause).toMatch(/another position/);
});

it('takes positions from the source for a Playwright that may report compiled ones', () => {
  const rules = { ...RULES, playwrightVersion: '1.57.0' };
  const judged = (title) => {
    const moved = both(title).map((execution) => ({ ...execution, line: 9, column: 5 }));
    return kinds(reconcile(inventory([leaf('a')], { rules }), [run(moved, { rules })])).sort();
  };
  expect(judged('a')).toEqual([]);
  expect(judged('b')).toEqual(['not-run', 'unexplained-result']);
});

it('owes a project with default: false only when it is named or was run', () => {
  const rules = rulesWith([project('north'), project('south', { default: false })]);
  const owed = inventory([leaf('a'), leaf('b')], { rules });
  const north = [result('a', 'north'), result('b', 'north')];
  expect(kinds(reconcile(owed, [run(north, { rules })]))).toEqual([]);
  expect(kinds(reconcile(owed, [run(north, { rules })], { projects: ['south'] }))).toEqual(['not-run', 'not-run']);
  expect(kinds(reconcile(owed, [run([...north, result('a', 'south')], { rules })]))).toEqual(['not-run']);
});

it('exempts setup projects from the assertion warning', () => {
  const rules = rulesWith([project('north'), project('south', { dependencies: ['north'] })]);
  const silent = { attempts: [{ status: 'passed', assertions: 0, failures: [] }] };
  const owed = inventory([leaf('seed', { projects: ['north'] }), leaf('a', { projects: ['south'] })], { rules });
  const verdict = reconcile(owed, [
    run([result('seed', 'north', 'passed', silent), result('a', 'south', 'passed', silent)], { rules }),
  ]);
  expect(verdict.findings).toMatchObject([{ kind: 'no-assertion', titlePath: ['a'] }]);
});

it('notices a lost shard that held no known test, unless a whole run covers it', () => {
  const shard = run(both('a'), { selection: { filters: [], shard: { current: 1, total: 2 } } });
  expect(reconcile(inventory([leaf('a')]), [shard]).findings).toMatchObject([
    { kind: 'missing-shard', cause: expect.stringContaining('2/2') },
  ]);
  expect(kinds(reconcile(inventory([leaf('a')]), [shard, run(both('a'))]))).toEqual([]);
});

it('passes for any division of the results into runs, and for no division that loses one', () => {
  const titles = ['a', 'b', 'c', 'd'];
  const results = titles.flatMap(both);
  const places = fc.array(fc.integer({ min: -1, max: 4 }), { minLength: results.length, maxLength: results.length });
  fc.assert(
    fc.property(places, (place) => {
      const runs = [0, 1, 2, 3, 4].map((index) => run(results.filter((_, at) => place[at] === index)));
      const lost = new Set(results.filter((_, at) => place[at] === -1).map(({ titlePath }) => titlePath[0]));
      const verdict = reconcile(inventory(titles.map((title) => leaf(title))), runs);
      expect(verdict.outcome).toBe(lost.size === 0 ? 'pass' : 'failed');
      expect(verdict.findings.map(({ titlePath }) => titlePath[0])).toEqual([...lost]);
    }),
    { seed: 1, numRuns: 200 },
  );
});
