// Assertions that went from one test to another, as when a test is split or two are merged.
import type { Assertion } from '../../scope/bodies/facts.js';
import type { Matching } from './matching.js';
import { newSkipsOf } from './skips.js';
import { assertionKey, assertionsOf, expectationKey, type Test, takePairs, without } from './suite.js';

interface Receiver {
  test: Test;
  /** Its new assertions that no loss has claimed yet. */
  gains: Set<Assertion>;
}

export interface Transfers {
  /** Those of `lost` that no other test took over from `giver`, which is now `successor`. */
  unclaimed(giver: Test, successor: Test, lost: Assertion[]): Assertion[];
  /** Whether other tests now do and assert all that this one did. */
  absorbs(gone: Test): boolean;
}

/** The share of a test's steps that others take too. */
function stepsShared(test: Test, others: Test[]): number {
  const theirs = new Set(others.flatMap(({ facts }) => facts?.steps ?? []));
  const own = [...new Set(test.facts?.steps)];
  return own.length === 0 ? 1 : own.filter((step) => theirs.has(step)).length / own.length;
}

/** A locator often changes on the way. */
const looseKey = (assertion: Assertion): string => expectationKey(assertion) ?? assertionKey(assertion);

export function findTransfers({ pairs, added }: Matching): Transfers {
  const receivers: Receiver[] = [
    ...added.map((test) => ({ test, gains: new Set(assertionsOf(test)) })),
    ...pairs.map(({ base, head }) => ({ test: head, gains: new Set(without(assertionsOf(head), assertionsOf(base))) })),
  ].filter(({ test, gains }) => gains.size > 0 && test.leaf.projects.length > 0);

  function takersFrom(giver: Test, wanted: Assertion[]): Receiver[] {
    const keys = new Set(wanted.map(looseKey));
    return receivers.filter(
      ({ test, gains }) =>
        [...gains].some((each) => keys.has(looseKey(each))) && newSkipsOf({ base: giver, head: test }).length === 0,
    );
  }

  function claim(takers: Receiver[], lost: Assertion[]): Assertion[] {
    const rest = new Set(lost);
    for (const key of [assertionKey, looseKey]) for (const { gains } of takers) takePairs(rest, gains, key);
    return [...rest];
  }

  return {
    unclaimed(giver, successor, lost) {
      const values = [...new Set(lost.map(expectationKey))].filter(Boolean);
      const isRelated = ({ test, gains }: Receiver): boolean => {
        const taken = values.filter((value) => [...gains].some((each) => expectationKey(each) === value));
        const takesExactly = without(lost, [...gains]).length < lost.length;
        return (
          taken.length > 1 ||
          (takesExactly && test.leaf.file === successor.leaf.file) ||
          stepsShared(test, [giver]) >= 0.5
        );
      };
      return claim(takersFrom(giver, lost).filter(isRelated), lost);
    },
    absorbs(gone) {
      const own = assertionsOf(gone);
      const takers = takersFrom(gone, own);
      const tests = takers.map(({ test }) => test);
      // A merged test need not repeat what its parts both asserted.
      const kept = new Set(tests.flatMap(assertionsOf).map(assertionKey));
      if (own.length === 0 || !own.every((each) => kept.has(assertionKey(each))) || stepsShared(gone, tests) < 0.75)
        return false;
      claim(takers, own);
      return true;
    },
  };
}
