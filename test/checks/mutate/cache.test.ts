import { expect, test } from 'vitest';
import { outcomeCache } from '../../../src/checks/mutate/cache.js';

const leafIn = (file) => ({ file, titlePath: ['adds'], line: 3, column: 1, projects: [''], tags: [] });
const [strong, weak, added] = [leafIn('strong.spec.ts'), leafIn('weak.spec.ts'), leafIn('new.spec.ts')];
const SOURCES = { 'strong.spec.ts': '1', 'weak.spec.ts': '1', 'new.spec.ts': '1' };
const place = { file: 'cart.js', line: 1, column: 1, endLine: 1, endColumn: 6 };
const mutant = { id: '0', ...place, mutator: 'ArithmeticOperator', original: 'a + b', replacement: 'a - b' };
const noticed = { noticedBy: strong, ranBy: [weak] };
const survived = { ranBy: [weak] };

function secondRun(outcome, reach, { code = 'same', edited = {}, asked = {} } = {}) {
  const first = outcomeCache(undefined, 'same', SOURCES);
  first.set(mutant, outcome);
  const stored = JSON.parse(JSON.stringify(first.stored));
  return outcomeCache(stored, code, { ...SOURCES, ...edited }).get({ ...mutant, id: '7', ...asked }, reach);
}

test('reuses an outcome while nothing that it rests on changes', () => {
  expect(secondRun(noticed, [weak, strong])).toEqual(noticed);
  expect(secondRun(survived, [weak], { edited: { 'strong.spec.ts': '2' } })).toEqual(survived);
});

test('a mutant stays noticed when other tests change or appear', () => {
  const edited = { 'weak.spec.ts': '2' };
  expect(secondRun(noticed, [weak, strong, added], { edited })).toEqual({ noticedBy: strong, ranBy: [] });
});

test.for([
  ['the test that noticed is edited', noticed, [weak, strong], { edited: { 'strong.spec.ts': '2' } }],
  ['other code changes', noticed, [weak, strong], { code: 'other' }],
  ['it is another fault in the same place', noticed, [weak, strong], { asked: { replacement: 'a * b' } }],
  ['a new test reaches a survivor', survived, [weak, added], {}],
  ["a survivor's test is edited", survived, [weak], { edited: { 'weak.spec.ts': '2' } }],
  ['it survived in a doubtful run', { ...survived, reason: 'flaky' }, [weak], {}],
] as const)('runs a mutant again when %s', ([, outcome, reach, change]) => {
  expect(secondRun(outcome, reach, change)).toBeUndefined();
});

test('a mutant is no longer noticed once that test is gone', () => {
  expect(secondRun(noticed, [weak])).toEqual(survived);
});
