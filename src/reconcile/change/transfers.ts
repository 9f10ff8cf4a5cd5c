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

export function findTransfers({ pairs, added }: Matching): Transfers {
  const receivers: Receiver[] = [
    ...added.map((test) => ({ test, gains: new Set(assertionsOf(test)) })),
    ...pairs.map(({ base, head }) => ({ test: head, gains: new Set(without(assertionsOf(head), assertionsOf(base))) })),
  ].filter(({ test, gains }) => gains.size > 0 && test.leaf.projects.length > 0);

  function takersFrom(giver: Test, wanted: Assertion[]): Receiver[] {
    const keys = new Set(wanted.map(assertionKey));
    return receivers.filter(
      ({ test, gains }) =>
        [...gains].some((each) => keys.has(assertionKey(each))) && newSkipsOf({ base: giver, head: test }).length === 0,
    );
  }

  function claim(takers: Receiver[], lost: Assertion[]): Assertion[] {
    const rest = new Set(lost);
    for (const { gains } of takers) takePairs(rest, gains, assertionKey);
    return [...rest];
  }

  return {
    unclaimed(giver, successor, lost) {
      const isRelated = ({ test }: Receiver): boolean =>
        test.leaf.file === successor.leaf.file || stepsShared(test, [giver]) >= 0.5;
      const rest = new Set(claim(takersFrom(giver, lost).filter(isRelated), lost));
      // Locators may change on the way to a new test. Several expected values in common are no accident.
      for (const { test, gains } of receivers) {
        const common = takePairs(new Set(rest), new Set(gains), expectationKey).map(([each]) => expectationKey(each));
        const isSplitOff =
          new Set(common).size > 1 && added.includes(test) && newSkipsOf({ base: giver, head: test }).length === 0;
        if (isSplitOff) takePairs(rest, gains, expectationKey);
      }
      return [...rest];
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
