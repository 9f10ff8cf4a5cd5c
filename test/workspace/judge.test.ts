import { expect, test } from 'vitest';
import { Judge } from '../../src/workspace/mutants/judge.js';
import { learn } from '../../src/workspace/mutants/reach.js';

const TESTS = ['slow', 'quick', 'other'].map((id) => ({
  id,
  file: id,
  titlePath: [id],
  isSetup: false,
  batch: id,
  group: id,
}));
const ran = (id, ms, ...entries) => [
  { began: id },
  ...entries,
  { ended: id, hasFailed: false, took: { expect: 1, action: 1, navigation: 1, test: ms } },
];
const HIT = { hits: { 1: 1 }, side: 'server' };
const LOG = [...ran('slow', 900, HIT), ...ran('quick', 100, HIT), ...ran('other', 10)];

/** Judges one mutant. `fails` gets each trial and its number. */
async function judged(fails, { log = LOG, wasExecuted = true } = {}) {
  const trials = [];
  const run = async (trial) => {
    trials.push(trial);
    return { failed: fails(trial, trials.length) ? trial.tests[0] : undefined, wasExecuted, isEndless: false };
  };
  const judgements = [];
  await new Judge(run, TESTS, learn([], log, TESTS)).judgeAll([{ id: '1', file: 'a.js', line: 1 }], (_, found) => {
    judgements.push(found);
  });
  const [judgement] = judgements;
  const tried = trials.filter(({ mutant }) => mutant).map(({ tests }) => tests[0].id);
  return { noticedBy: judgement.noticedBy?.id, ranBy: judgement.ranBy.map(({ id }) => id), tried };
}

test('the cheapest test that reaches a mutant runs first, and is the last if it notices', async () => {
  expect(await judged(({ mutant }) => mutant)).toEqual({ noticedBy: 'quick', ranBy: [], tried: ['quick', 'quick'] });
});

test('a survivor is run only by the tests that reach it', async () => {
  expect(await judged(() => false)).toEqual({ ranBy: ['quick', 'slow'], tried: ['quick', 'slow'] });
});

test.for([
  ['once', (_, count) => count === 1],
  ['every second time', (_, count) => count % 2 === 1],
  ['whenever it is run again', () => true],
  ['only with the shortest wait', ({ patience }) => patience === 1],
  ['with any shortened wait', ({ patience }) => patience !== undefined],
  ['on what an earlier mutant left', ({ renew = [] }) => !renew.includes('server')],
])('a test that fails %s notices nothing', async ([, fails]) => {
  expect((await judged(fails)).noticedBy).toBeUndefined();
});

test('a failure without the mutant having been executed notices nothing', async () => {
  expect((await judged(({ mutant }) => mutant, { wasExecuted: false })).noticedBy).toBeUndefined();
});

test('code that runs at start-up gets a restart, and every test', async () => {
  const fails = ({ stages, mutant, tests }) => mutant && stages?.has('server') && tests[0].id === 'other';
  expect((await judged(fails, { log: [HIT, ...LOG] })).noticedBy).toBe('other');
});

test("a server's hit counts for each test that was running", () => {
  const log = [{ began: 'slow' }, ...ran('quick', 1, HIT), ...ran('other', 1)];
  expect([...learn([], log, TESTS).reach.get('1').tests]).toEqual(['slow', 'quick']);
});
