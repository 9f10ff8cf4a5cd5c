import { describe, expect, it } from 'vitest';
import { rejectingComputed } from '../../src/checks/dynamic.js';
import { wholeFile } from '../../src/model/problem.js';
import { addCommits, atCommit } from '../../src/reconcile/commits.js';
import { addFacts, mapProblems } from '../../src/reconcile/facts.js';
import { factsOf, reconcile } from '../../src/reconcile/reconcile.js';
import { staleBaselineProblems, updatedBaseline } from '../../src/reconcile/rules/baseline.js';
import { verdictOf } from '../../src/reconcile/verdict.js';
import { inventoryOf, rulesOf } from '../support/memory.js';
import { IMPORT, passing, runOf, summary } from './runs.js';

const SPEC = 'tests/a.spec.ts';
const suite = (text, options = {}, files = {}) =>
  inventoryOf({ 'playwright.config.ts': '', [SPEC]: IMPORT + text, ...files }, options);

const twoTests = await suite(passing('a') + passing('b'));
const empty = await suite('');

describe('adding up facts', () => {
  const green = factsOf(twoTests, [runOf(twoTests)]);
  const broken = factsOf(twoTests, [runOf(twoTests, ({ titlePath }) => (titlePath[0] === 'a' ? 'failed' : 'passed'))]);

  it('keeps every problem and sums the counts', () => {
    const verdict = verdictOf(addFacts(broken, green, { notes: ['mine'] }));
    expect(summary(verdict)).toEqual(['test-failed a']);
    expect(verdict).toMatchObject({ counts: { owed: 4, proven: 3 }, notes: ['mine'] });
    expect(summary(verdictOf(addFacts(factsOf(empty, [runOf(empty)]), green)))).toEqual([
      'no-tests playwright.config.ts',
    ]);
  });

  it('counts a test once over commits, and reports its problem where it first appeared', () => {
    const steps = [atCommit('1111111aa', broken), atCommit('2222222bb', broken), atCommit('3333333cc', green)];
    expect(verdictOf(addCommits(steps))).toMatchObject({
      counts: { owed: 2, proven: 1, executions: 6 },
      findings: [{ commit: '1111111aa', cause: 'at commit 1111111', message: expect.stringMatching(/^At 1111111: /) }],
    });
  });

  it("does not let one commit's warning hide a later commit's error", () => {
    const problem = { kind: 'changed-check' as const, ...wholeFile(SPEC), titlePath: ['a'] };
    const steps = [
      atCommit('1', { problems: [problem] }),
      atCommit('2', { problems: [{ ...problem, alwaysError: true }] }),
    ];
    expect(verdictOf(addCommits(steps)).findings).toMatchObject([{ severity: 'error', commit: '2' }]);
  });

  it('words a finding from the rewritten problem', () => {
    const { findings } = verdictOf(mapProblems(broken, (problem) => ({ ...problem, kind: 'run-error' })));
    expect(findings).toMatchObject([{ kind: 'run-error', message: expect.stringMatching(/^The run failed/) }]);
  });

  it("lets an approval accept a change's problems, and no failed test", () => {
    const change = { changeProblems: [{ kind: 'removed' as const, ...wholeFile(SPEC) }] };
    expect(verdictOf(addFacts(green, change)).outcome).toBe('failed');
    expect(verdictOf(addFacts(green, change), { approved: true })).toMatchObject({
      outcome: 'pass',
      counts: { waived: 1 },
    });
    expect(verdictOf(addFacts(broken, change), { approved: true }).outcome).toBe('failed');
  });
});

const withSkip = await suite(`${passing('adds')}test.skip('wraps', () => {});`);

describe('the baseline', () => {
  const old = { kind: 'no-assertion' as const, file: SPEC, titlePath: ['adds'], reason: 'mine' };
  const complete = factsOf(withSkip, [runOf(withSkip)]);

  it('never accepts missing evidence, and loses no entry to it', () => {
    const facts = factsOf(withSkip, []);
    expect(summary(verdictOf(facts, { baseline: 'all' }))).toEqual([
      'no-evidence playwright.config.ts',
      'not-run adds',
    ]);
    expect(updatedBaseline([old], facts, {}).entries).toMatchObject([old, { kind: 'skipped' }]);
    expect(updatedBaseline([old], complete, {})).toMatchObject({
      entries: [{ kind: 'skipped' }],
      added: 1,
      dropped: 1,
    });
  });

  it.each([
    [{}, {}, 1],
    [{}, { projects: ['p0'] }, 0],
    [{}, { only: () => true }, 0],
    [{}, { mode: 'red' }, 0],
    [{ counts: { deferred: 0 } }, {}, 0],
    [{ paths: ['tests/other'] }, {}, 0],
    [{ static: true }, {}, 0],
  ])('with the facts %j and the policy %j has %i stale entries', (more, policy, count) => {
    expect(staleBaselineProblems([old], addFacts(complete, more), policy)).toHaveLength(count);
  });
});

describe('reconcile', () => {
  it('takes project names as verify does, and the id of a project that shares its name', async () => {
    const rules = rulesOf({ name: 'Web' }, { name: 'Web', id: 'Web1' }, { name: 'api' });
    const inventory = await suite(passing('a'), { rules });
    const owed = (projects) => Object.keys(reconcile(inventory, [runOf(inventory)], { projects }).tests[0].results);
    expect([['w*'], ['Web1'], []].map(owed)).toEqual([['Web', 'Web1'], ['Web1'], ['Web', 'Web1', 'api']]);
    expect(() => owed(['api', 'nope'])).toThrow('No project is named "nope"');
  });

  it('takes every test for a scaffold only if none carries a skip', async () => {
    const outcome = (inventory, policy = {}) =>
      reconcile(inventory, [runOf(inventory, () => 'failed')], { mode: 'red', ...policy });
    const unskipped = await suite(passing('a'));
    expect(outcome(unskipped).outcome).toBe('red-verified');
    expect(summary(outcome(unskipped, { active: false }))).toEqual(['no-scaffolds playwright.config.ts']);
    expect(outcome(await suite(`${passing('a')}test.skip('b', () => {});`)).counts.owed).toBe(1);
  });

  it('says what the evidence cannot establish', async () => {
    const inventory = await suite(passing('a'));
    expect(reconcile(inventory, [runOf(inventory)]).notes).toEqual([]);
    expect(
      reconcile({ ...inventory, tracked: {} }, [runOf(inventory, undefined, { limits: ['No steps.'] })]).notes,
    ).toEqual(['No steps.', expect.stringContaining('Git could not be read')]);
  });

  it('reports a spec that does not parse, and still owes the others', async () => {
    const inventory = await suite(passing('a'), {}, { 'tests/b.spec.ts': `${IMPORT}test('b', () => {` });
    expect(summary(reconcile(inventory, []))).toEqual([
      'no-evidence playwright.config.ts',
      'not-run a',
      'syntax-error tests/b.spec.ts',
    ]);
  });

  it('rejects a constant loop only with --literal-only', async () => {
    const inventory = await suite("for (const n of [1, 2]) test('n' + n, () => { expect(n).toBe(n); });");
    expect(reconcile(inventory, [runOf(inventory)]).outcome).toBe('pass');
    expect(summary(reconcile(rejectingComputed(inventory), [runOf(inventory)]))).toEqual([`unresolved ${SPEC}`]);
  });
});
