import { expect, test } from 'vitest';
import { type CrossedTest, judgeCrossed, missingProof } from '../../../src/reconcile/rules/crossed.js';

const leaf = { file: 'a.spec.ts', titlePath: ['a'], line: 1, column: 1, projects: [''], tags: [] };
const crossed = (oldOnNew, newOnOld, more = {}): CrossedTest => ({
  test: leaf,
  before: oldOnNew === 'none' ? undefined : leaf,
  after: leaf,
  passesAtHead: true,
  keepsExpectations: true,
  oldOnNew: { result: oldOnNew },
  newOnOld: { result: newOnOld },
  ...more,
});
const lostElement = { oldOnNew: { result: 'failed', lacked: 'element' } };

test.each([
  ['passed', 'passed', {}, 'refactored', undefined],
  ['none', 'passed', {}, 'already-passed', undefined],
  ['passed', 'failed', {}, 'proves-change', undefined],
  ['failed', 'failed', {}, 'expectation-moved', 'changed-expectation'],
  ['failed', 'passed', {}, 'weakened', 'weakened'],
  ['failed', 'flaky', {}, 'weakened', 'weakened'],
  ['failed', 'passed', lostElement, 'refactored', 'changed-expectation'],
  ['failed', 'passed', { ...lostElement, keepsExpectations: false }, 'weakened', 'weakened'],
  ['failed', 'passed', { oldOnOld: { result: 'failed' } }, 'refactored', undefined],
  ['flaky', 'passed', {}, 'unproven', undefined],
  ['not-run', 'passed', {}, 'unproven', 'not-run'],
  ['failed', 'not-run', {}, 'unproven', 'not-run'],
  ['passed', 'not-run', {}, 'unproven', undefined],
])('the old test %s and the new one %s, with %j: %s', (oldOnNew, newOnOld, more, meaning, kind) => {
  const { row, problem } = judgeCrossed(crossed(oldOnNew, newOnOld, more));
  expect([row.meaning, problem?.kind]).toEqual([meaning, kind]);
});

test('only a confirmed failure of a test that now passes is proof, and a missing module is weak proof', () => {
  const kinds = (...tests: CrossedTest[]) => missingProof(['src/a.ts'], tests).map(({ kind }) => kind);
  const unloaded = crossed('none', 'failed', { newOnOld: { result: 'failed', lacked: 'module' } });
  expect(kinds(crossed('none', 'flaky'), crossed('none', 'not-run'))).toEqual(['untested-change']);
  expect(kinds(crossed('none', 'failed', { passesAtHead: false }))).toEqual(['untested-change']);
  expect(kinds(unloaded)).toEqual(['weak-proof']);
  expect(kinds(unloaded, crossed('none', 'failed'))).toEqual([]);
  expect(missingProof([], [])).toEqual([]);
});
