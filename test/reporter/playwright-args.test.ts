import { describe, expect, it } from 'vitest';
import { filtersOf, parsePlaywrightArgs, snapshotOptionOf } from '../../src/reporter/playwright-args.js';

describe("Playwright's arguments", () => {
  it.each([
    ['', []],
    ['-j 2 --reporter dot --retries=1 -x --shard 1/2 -c e2e --headed', []],
    ['-u all --shuffle 5', []],
    ['-g a', ['--grep=a']],
    ['-xga', ['--grep=a']],
    ['cart --project b a --grep-invert=x', ['--grep-invert=x', '--project=a', '--project=b', 'cart']],
    ['--project=a cart', ['--project=a', 'cart']],
    ['--only-changed --last-failed', ['--last-failed', '--only-changed']],
  ])('%s filters by %j', (words, filters) => {
    expect(filtersOf(parsePlaywrightArgs(words.split(' ').filter(Boolean)))).toEqual(filters);
  });

  it.each([
    ['-u', '--update-snapshots'],
    ['-xu', '--update-snapshots'],
    ['--update-snapshots=missing', '--update-snapshots'],
    ['--ignore-snapshots', '--ignore-snapshots'],
    ['--update-snapshots none', undefined],
    ['--grep -u', undefined],
  ])('%s spoils snapshots: %s', (words, option) => {
    expect(snapshotOptionOf(parsePlaywrightArgs(words.split(' ')))).toBe(option);
  });
});

it('takes the words after -- for filters only before 1.61', () => {
  const args = parsePlaywrightArgs(['a', '--', 'b']);
  expect([filtersOf(args, '1.60.0'), filtersOf(args, '1.61.0')]).toEqual([['a', 'b'], ['a']]);
});
