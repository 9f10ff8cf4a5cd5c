import { describe, expect, it, vi } from 'vitest';
import { assignEvidence } from '../../src/checks/read-lanes.js';
import { constantsOf } from '../../src/model/lanes.js';
import { openLanes } from '../../src/project/lanes.js';
import { factsOfSuite, reconcile } from '../../src/reconcile/reconcile.js';
import { factsOfScope } from '../../src/reconcile/scope-facts.js';
import { verdictOf } from '../../src/reconcile/verdict.js';
import { jobOf } from '../../src/reporter/job.js';
import { inventoryOf, ROOT, rulesOf } from '../support/memory.js';
import { IMPORT, passing, runOf, summary } from './runs.js';

const CONFIG = { 'playwright.config.ts': '' };
const opened = (lanes) =>
  openLanes({ root: ROOT, config: { dir: ROOT, file: 'playwright.config.ts' }, settings: { lanes } });

/** Each lane's source, with no evidence. */
function sourcesOf(files, lanes, rules = rulesOf()) {
  return Promise.all(
    opened(lanes).map(async ({ name, lane }) => {
      const env = constantsOf({ lanes }, lane);
      return { name, lane, whole: await inventoryOf({ ...CONFIG, ...files }, { rules, env }), evidence: [] };
    }),
  );
}
const judged = (lanes, lane?, policy = {}) => verdictOf(factsOfSuite({ lanes }, policy, lane), policy);

const [idlePr, idleNightly] = await sourcesOf(
  {
    'tests/auth.setup.ts': IMPORT + passing('signs in'),
    'tests/(shop)/cart.spec.ts': `${IMPORT}${passing('quick @PR')}${passing('slow')}${passing('only in a @pr')}
        if (process.env.FULL === '1') ${passing('gated')}`,
  },
  {
    pr: { projects: ['a'], grep: '@pr' },
    nightly: { projects: ['b'], paths: ['tests/(shop)'], env: { FULL: '1' } },
  },
  rulesOf(
    { name: 'setup', testMatch: [{ glob: '*.setup.ts' }] },
    { name: 'a', dependencies: ['setup'] },
    { name: 'b' },
  ),
);

describe('a pull request lane and a nightly one', () => {
  const prRun = runOf(idlePr.whole, ({ titlePath: [title] }, id) =>
    id === 'b' || title === 'slow' ? undefined : 'passed',
  );
  const nightlyRun = runOf(idleNightly.whole, ({ titlePath: [title] }, id) => {
    if (id === 'b') return title === 'only in a @pr' ? 'skipped' : 'passed';
  });
  const pr = { ...idlePr, evidence: [prRun] };
  const nightly = { ...idleNightly, evidence: [nightlyRun] };

  it('defers the other lane when one is named, and else owes both', () => {
    expect(judged([pr, idleNightly], 'pr')).toMatchObject({
      findings: [],
      counts: { owed: 3, executions: 3, deferred: 2 },
      notes: ['Only the lane "pr" was owed; deferred 2 tests to nightly (2).'],
    });
    expect(summary(judged([pr, idleNightly]))).toEqual([
      'no-evidence playwright.config.ts',
      'not-run gated',
      'not-run only in a @pr',
      'not-run quick @PR',
      'not-run slow',
    ]);
    expect(judged([pr, nightly])).toMatchObject({ findings: [], counts: { owed: 5, proven: 5, executions: 7 } });
  });

  it("excuses a conditional skip only with the other lane's evidence", () => {
    expect(summary(judged([idlePr, nightly], 'nightly'))).toEqual(['skipped only in a @pr']);
    expect(judged([pr, nightly], 'nightly').findings).toEqual([]);
  });

  it('needs no run of a lane that has none of the named projects', () => {
    expect(judged([idlePr, nightly], undefined, { projects: ['b'], severity: { skipped: 'off' } })).toMatchObject({
      outcome: 'pass',
      counts: { owed: 4 },
      notes: ['Only these projects were owed: b.'],
    });
    expect(() => judged([pr, nightly], undefined, { projects: ['c'] })).toThrow('No project is named "c"');
  });
});

it('never proves a lane with a run that lacked its env', async ({ onTestFinished }) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const lanes = { plain: {}, mongo: { env: { DB: 'mongo' } } };
  const sources = await sourcesOf({ 'tests/a.spec.ts': IMPORT + passing('a') }, lanes);
  const runWith = (database, lane?) => {
    vi.stubEnv('DB', database);
    return runOf(sources[0].whole, undefined, { job: jobOf({ lanes: new Map(Object.entries(lanes)) }, lane) });
  };
  const verify = (runs) => {
    const { byLane, unused } = assignEvidence(opened(lanes), runs);
    return { unused, ...judged(sources.map((source) => ({ ...source, evidence: byLane.get(source.name) }))) };
  };
  const lacking = [runWith('other'), runWith('other', 'mongo')];
  expect(verify(lacking).findings[0]).toMatchObject({
    kind: 'no-evidence',
    cause: 'no run counts for the lane "mongo"',
  });
  expect(verify(lacking).unused).toEqual([expect.stringContaining('without having its env (DB)')]);
  expect(verify([...lacking, runWith('mongo')])).toMatchObject({ outcome: 'pass', counts: { owed: 1, executions: 1 } });
});

it("leaves a test that a lane's env parks to the lane that runs it", async () => {
  const spec = `${IMPORT}${passing('always')}
    (process.env.FULL ? test.describe : test.describe.skip)('full', () => { ${passing('chosen')} });
    test.describe('also', () => { test.skip(!process.env.FULL); ${passing('modified')} });`;
  const [pr, full] = await sourcesOf({ 'tests/a.spec.ts': spec }, { pr: {}, full: { env: { FULL: '1' } } });
  const verdict = judged([{ ...pr, evidence: [runOf(pr.whole)] }, full], 'pr');
  expect(verdict).toMatchObject({ findings: [], counts: { deferred: 2 } });
});

describe('a suite without lanes', () => {
  it('takes every run, and is judged as reconcile judges it', async () => {
    const [source] = await sourcesOf({ 'tests/a.spec.ts': IMPORT + passing('a') }, undefined);
    const runs = [
      runOf(source.whole, undefined, { job: { lane: 'gone', definition: 'old', env: [] } }),
      runOf(source.whole, undefined, { configFile: 'other.config.ts' }),
    ];
    const evidence = assignEvidence(opened(undefined), runs).byLane.get('');
    expect(evidence).toEqual(runs);
    const verdict = judged([{ ...source, evidence }]);
    expect(summary(verdict)).toEqual(['foreign-evidence playwright.config.ts']);
    expect(verdict).toEqual(reconcile(source.whole, runs));
  });

  it('fails scope --check for what nothing runs', async () => {
    const files = {
      'tests/a.spec.ts': IMPORT + passing('on') + passing('off @never'),
      'tests/broken.spec.ts': `${IMPORT}test('x', (`,
      'tests/stray.test.ts': IMPORT + passing('stray'),
      'tests/dynamic.spec.ts': `${IMPORT}test(process.env.TITLE, () => {});`,
    };
    const lanes = await sourcesOf(files, undefined, rulesOf({ grepInvert: [{ regex: '@never', flags: '' }] }));
    const verdict = verdictOf(factsOfScope({ lanes }));
    expect(summary(verdict)).toEqual([
      'no-project off @never',
      'syntax-error tests/broken.spec.ts',
      'uncollected-file tests/stray.test.ts',
    ]);
    expect(verdict.notes).toEqual(['Tests that cannot be listed were not checked, in tests/dynamic.spec.ts.']);
  });
});

it('names the lane whose grep is no regular expression', () => {
  expect(() => opened({ ci: { grep: '(' } })).toThrow('lane "ci"');
});
