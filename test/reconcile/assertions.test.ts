import { describe, expect, it } from 'vitest';
import { render } from '../../src/output/render.js';
import { reconcile } from '../../src/reconcile/reconcile.js';
import { factsOfScope } from '../../src/reconcile/scope-facts.js';
import { verdictOf } from '../../src/reconcile/verdict.js';
import { inventoryOf, rulesOf } from '../support/memory.js';
import { IMPORT, passing, runOf, summary } from './runs.js';

const SPEC = 'tests/a.spec.ts';
const HELPER = 'tests/helper.ts';
const at = (line, file = SPEC) => ({ file, line, column: 5 });
const check = (line, fields = {}, file = SPEC) => ({
  ...at(line, file),
  start: { line, column: 1 },
  end: { line, column: 40 },
  form: 'expect',
  ...fields,
});
const guard = { ...at(19, HELPER), reason: 'a loop that may be empty' };
const caught = { ...at(30), reason: 'a catch' };
const guarded = check(20, { guard }, HELPER);

/** One test in two projects. It can reach a plain check on line 10, and `checks`. */
async function suiteWith(...checks) {
  const inventory = await inventoryOf(
    { 'playwright.config.ts': '', [SPEC]: IMPORT + passing('a') },
    { rules: rulesOf({}, {}) },
  );
  const all = [check(10), ...checks];
  return { ...inventory, checks: all, leaves: [{ ...inventory.leaves[0], checks: all.map((_, index) => index) }] };
}

/** A run of one project, in which line 10 passes. */
function runIn(inventory, project, { ran = {}, ...endings } = {}) {
  const run = runOf(inventory, (_, id) => (id === project ? 'passed' : undefined), { id: project });
  run.executions[0].attempts[0].expects = { ran: { [SPEC]: ['10:5'], ...ran }, ...endings };
  return run;
}
const runs = (inventory, steps = {}) => [runIn(inventory, 'p0'), runIn(inventory, 'p1', steps)];

describe('an assertion behind a guard', () => {
  it('is shown in its helper, with the guard, in every format', async () => {
    const suite = await suiteWith(guarded);
    const verdict = reconcile(suite, runs(suite));
    expect(verdict.findings).toMatchObject([
      {
        kind: 'unreached-assertion',
        severity: 'error',
        file: SPEC,
        declaredIn: HELPER,
        line: 20,
        related: [{ line: 19 }],
      },
    ]);
    for (const format of ['terminal', 'github', 'markdown', 'sarif', 'html'] as const)
      expect(await render(verdict, format)).toContain('a loop that may be empty');
    expect(await render(verdict, 'terminal')).toContain('0 of 1 test and 1 of 2 assertions proven');
  });

  it('is proven by any one run', async () => {
    const suite = await suiteWith(guarded);
    const verdict = reconcile(suite, runs(suite, { ran: { [HELPER]: ['20:9'] } }));
    expect(await render(verdict, 'terminal')).toContain('PASS  1 test and 2 of 2 assertions proven');
  });

  it('is not owed if the guard is excused', async () => {
    const suite = await suiteWith({ ...guarded, guard: { ...guard, excused: true } });
    expect(reconcile(suite, runs(suite))).toMatchObject({ findings: [], counts: { assertions: 1 } });
  });

  it('is not measured where something else may have run it', async () => {
    const suite = await suiteWith(guarded);
    const verdicts = [
      reconcile(suite, [runIn(suite, 'p0')], { projects: ['p0'] }),
      reconcile({ ...suite, paths: [SPEC] }, runs(suite)),
      reconcile(suite, [runIn(suite, 'p0')]),
      reconcile(suite, [runOf(suite)]),
    ];
    expect(verdicts.map(summary)).toEqual([[], [], ['not-run a'], []]);
    expect(verdicts.map(({ counts }) => [counts.assertionsProven, counts.assertionsNotMeasured])).toEqual([
      [1, 1],
      [1, 1],
      [1, 1],
      [0, 2],
    ]);
  });

  it('is not measured if it leaves no step', async () => {
    const suite = await suiteWith({ ...guarded, form: 'node-assert' });
    expect(reconcile(suite, runs(suite))).toMatchObject({ findings: [], counts: { assertionsNotMeasured: 1 } });
  });
});

it.each([
  ['a catch', { caught }, {}, true],
  ['a catch, though a later item passed', { caught }, { thenPassed: true }, true],
  ['a retry that never passed', { caught: { ...caught, retried: true } }, {}, true],
  ['a retry that then passed', { caught: { ...caught, retried: true } }, { thenPassed: true }, false],
  ['a probe', { caught: { ...caught, excused: true } }, {}, false],
])('a failure in %s', async (_name, fields, ending, isIgnored) => {
  const suite = await suiteWith(check(20, fields));
  const verdict = reconcile(suite, runs(suite, { failed: [{ at: at(20), message: 'Expected: 2', ...ending }] }));
  expect(summary(verdict)).toEqual(isIgnored ? ['ignored-failure a'] : []);
});

it('the baseline accepts each kind wherever it moves, and no more of it; settings can lower each', async () => {
  const judge = async (line, policy, ...more) => {
    const flaw = { kind: 'cannot-fail', reason: 'it has no matcher' };
    const suite = await suiteWith(
      check(line, { guard }),
      check(line + 1, { caught }),
      check(line + 2),
      check(line + 3, { flaw }),
      ...more,
    );
    return reconcile(
      suite,
      runs(suite, { failed: [{ at: at(line + 1), message: '' }], unfinished: [at(line + 2)] }),
      policy,
    );
  };
  const { accepted: baseline } = await judge(20, { baseline: 'all' });
  expect(baseline).toHaveLength(4);
  expect(await judge(50, { baseline })).toMatchObject({ outcome: 'pass', findings: [], counts: { waived: 4 } });
  expect((await judge(50, { baseline }, check(70, { guard: { ...guard, line: 69 } }))).outcome).toBe('failed');
  const severity = Object.fromEntries(baseline.map(({ kind }) => [kind, 'warning']));
  expect((await judge(20, { severity })).findings.map((finding) => finding.severity)).toEqual(Array(4).fill('warning'));
});

it('scope --check reports what needs no run', async () => {
  const flawed = ['cannot-fail', 'never-awaited'].map((kind, index) =>
    check(20 + index, { flaw: { kind, reason: 'why' } }),
  );
  const whole = await suiteWith(...flawed, guarded);
  const verdict = verdictOf(factsOfScope({ lanes: [{ name: '', lane: {}, whole, evidence: [] }] }));
  expect(summary(verdict)).toEqual(['cannot-fail a', 'unfinished-assertion a']);
});

it('a constant assertion is no check, and a wait is one', async () => {
  const suite = await suiteWith(check(20, { form: 'wait' }));
  suite.checks[0].constant = true;
  expect(reconcile(suite, runs(suite)).findings).toEqual([]);
  suite.leaves[0].checks = [0];
  expect(reconcile(suite, runs(suite)).findings).toMatchObject([{ kind: 'no-assertion', severity: 'warning' }]);
});
