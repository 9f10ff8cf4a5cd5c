import { expect, it } from 'vitest';
import { looserSettings } from '../../src/reconcile/rules/loosening.js';

const lane = (fields) => ({ lanes: { pr: { paths: ['a'], grep: '@pr', ...fields } } });

it.each([
  [{}, { severity: { flaky: 'warning' } }, 1],
  [{ severity: { 'no-assertion': 'error' } }, {}, 1],
  [{}, { generated: ['src'] }, 1],
  [{ generated: ['src', '!src/app'] }, { generated: ['src'] }, 1],
  [{ literalOnly: true }, { allowDynamic: true }, 2],
  [{}, lane({}), 1],
  [lane({}), {}, 1],
  [lane({}), lane({ paths: ['b'] }), 1],
  [lane({}), lane({ paths: ['a', '!a/x'] }), 1],
  [lane({}), lane({ grepInvert: '@slow' }), 1],
  [lane({}), lane({ env: { FAST: '1' } }), 1],
  [lane({}), lane({ paths: ['a', 'b'], grep: '@pr|@new' }), 0],
  [lane({}), { lanes: { pr: {}, nightly: {} } }, 0],
  [{ severity: { flaky: 'warning' }, generated: ['src'] }, { literalOnly: true }, 0],
])('from %j to %j loosens %i things', (before, after, count) => {
  expect(looserSettings(before, after)).toHaveLength(count);
});
