import { expect, test } from 'vitest';
import { resultSentence } from '../../src/output/wording.js';
import { reconcile } from '../../src/reconcile/reconcile.js';
import { inventoryOf, rulesOf } from '../support/memory.js';
import { IMPORT, passing, runOf } from './runs.js';

const inventory = await inventoryOf(
  {
    'playwright.config.ts': '',
    'tests/a.spec.ts': IMPORT + passing('a') + passing('b'),
    'tests/api.spec.ts': IMPORT + passing('c'),
    'tests/login.spec.ts': IMPORT + passing('login'),
  },
  {
    rules: rulesOf(
      { name: 'web', testMatch: [{ glob: 'a.spec.ts' }], dependencies: ['setup'] },
      { name: 'api', testMatch: [{ glob: 'api.spec.ts' }] },
      { name: 'setup', testMatch: [{ glob: 'login.spec.ts' }] },
    ),
  },
);
const isA = ({ titlePath }) => titlePath[0] === 'a';
const judged = (policy) =>
  reconcile(inventory, [runOf(inventory, (leaf) => (isA(leaf) ? 'failed' : 'passed'))], policy);

test.each([
  [{}, '1 test failed; 3 of 4 tests proven, 1 error, 0 waived'],
  [{ projects: ['api'] }, '1 of 1 test proven, 0 waived, 3 tests left out'],
  [{ only: isA }, '1 test failed; 0 of 1 test proven, 1 error, 0 waived, 2 tests left out'],
  [{ only: isA, mode: 'red' }, '1 of 1 test proven red, 0 waived, 2 tests left out'],
  [
    { projects: ['api'], mode: 'red' },
    '1 test failed the red check; 0 of 1 test proven, 1 error, 0 waived, 3 tests left out',
  ],
])('the result of %o counts the tests that failed and those left out', (policy, sentence) => {
  expect(resultSentence(judged(policy))).toBe(sentence);
});

test('each row says how the counts have it', () => {
  const proofs = (policy) => Object.fromEntries(judged(policy).tests.map((row) => [row.titlePath[0], row.proof]));
  expect(proofs({})).toEqual({ a: 'not-proven', b: 'proven', c: 'proven', login: 'proven' });
  expect(proofs({ only: isA })).toEqual({ a: 'not-proven', login: 'support' });
});

test('paths leave out whole spec files, which are not read', async () => {
  const files = { 'tests/a.spec.ts': IMPORT + passing('a') + passing('b'), 'tests/c.spec.ts': IMPORT + passing('c') };
  const narrowed = await inventoryOf({ 'playwright.config.ts': '', ...files }, { paths: ['tests/a.spec.ts'] });
  const sentence = (policy) => resultSentence(reconcile(narrowed, [runOf(narrowed)], policy));
  expect(sentence({})).toBe('2 of 2 tests proven, 0 waived, 1 spec file left out');
  expect(sentence({ only: isA })).toBe('1 of 1 test proven, 0 waived, 1 test and 1 spec file left out');
});
