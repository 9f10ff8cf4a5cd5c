// Assertions that went from one test to another, as when a test is split or two are merged.
import { groupBy } from '../../model/collections.js';
import type { Assertion } from '../../scope/bodies/facts.js';
import type { Matching } from './matching.js';
import { newSkipsOf } from './skips.js';
import { assertionKey, assertionsOf, expectationKey, type ReadTest, takePairs, without } from './suite.js';

interface Receiver {
  test: ReadTest;
  /** Its new assertions that no loss has claimed yet. */
  gains: Set<Assertion>;
}

export interface Transfers {
  /** Those of `lost` that no other test took over from `giver`, which is now `successor`. */
  unclaimed(giver: ReadTest, successor: ReadTest, lost: Assertion[]): Assertion[];
  /** Whether other tests now do and assert all that this one did. */
  absorbs(gone: ReadTest): boolean;
}

/** The share of a test's steps that others take too. */
function stepsShared(test: ReadTest, others: ReadTest[]): number {
  const theirs = new Set(others.flatMap(({ facts }) => facts?.steps ?? []));
  const own = [...new Set(test.facts?.steps)];
  return own.length === 0 ? 1 : own.filter((step) => theirs.has(step)).length / own.length;
}

/** Of an assertion that very many tests gained, only this many are asked, and as many in the giver's own file. */
const MOST_ASKED = 50;

/** Gives the receivers that gained one of `wanted` and still have it to give, in their order. */
function receiverFinder(
  receivers: Receiver[],
  keyOf: (assertion: Assertion) => string | undefined,
): (wanted: Assertion[], file: string) => Receiver[] {
  const keysOf = (assertion: Assertion, file: string): string[] => {
    const key = keyOf(assertion);
    return key === undefined ? [] : [`\0${key}`, `${file}\0${key}`];
  };
  const offers = receivers.flatMap((receiver, order) => [...receiver.gains].map((gain) => ({ receiver, order, gain })));
  // Last to first, so that claimed offers leave from the end.
  const byKey = groupBy(offers.reverse(), ({ receiver, gain }) => keysOf(gain, receiver.test.leaf.file));
  function firstOpen(key: string): typeof offers {
    const waiting = byKey.get(key) ?? [];
    const open: typeof offers = [];
    const asked = new Set<Receiver>();
    while (asked.size < MOST_ASKED) {
      const offer = waiting.pop();
      if (!offer) break;
      if (!offer.receiver.gains.has(offer.gain)) continue;
      open.push(offer);
      asked.add(offer.receiver);
    }
    for (const offer of open.toReversed()) waiting.push(offer);
    return open;
  }
  return (wanted, file) => {
    const open = [...new Set(wanted.flatMap((each) => keysOf(each, file)))].flatMap(firstOpen);
    return [...new Set(open.sort((a, b) => a.order - b.order).map(({ receiver }) => receiver))];
  };
}

export function findTransfers({ pairs, added }: Matching): Transfers {
  const receiving = (test: ReadTest, gains: Assertion[]): Receiver[] =>
    gains.length > 0 && test.leaf.projects.length > 0 ? [{ test, gains: new Set(gains) }] : [];
  const newcomers = added.flatMap((test) => receiving(test, assertionsOf(test)));
  const receivers = [
    ...newcomers,
    ...pairs.flatMap(({ base, head }) => receiving(head, without(assertionsOf(head), assertionsOf(base)))),
  ];
  const [asserting, expecting] = [receiverFinder(receivers, assertionKey), receiverFinder(newcomers, expectationKey)];
  const held = new Set(receivers.flatMap(({ test }) => assertionsOf(test).map(assertionKey)));
  const runAsOftenAs = (giver: ReadTest, found: Receiver[]): Receiver[] =>
    found.filter(({ test }) => newSkipsOf({ base: giver, head: test }).length === 0);

  function claim(takers: Receiver[], lost: Assertion[]): Assertion[] {
    const rest = new Set(lost);
    for (const { gains } of takers) if (rest.size > 0) takePairs(rest, gains, assertionKey);
    return [...rest];
  }

  return {
    unclaimed(giver, successor, lost) {
      const isRelated = ({ test }: Receiver): boolean =>
        test.leaf.file === successor.leaf.file || stepsShared(test, [giver]) >= 0.5;
      const { file } = successor.leaf;
      const rest = new Set(claim(runAsOftenAs(giver, asserting(lost, file)).filter(isRelated), lost));
      // Locators may change on the way to a new test. Several expected values in common are no accident.
      for (const { gains } of runAsOftenAs(giver, expecting([...rest], file))) {
        if (rest.size < 2) break;
        const common = takePairs(new Set(rest), new Set(gains), expectationKey).map(([each]) => expectationKey(each));
        if (new Set(common).size > 1) takePairs(rest, gains, expectationKey);
      }
      return [...rest];
    },
    absorbs(gone) {
      const own = assertionsOf(gone);
      const isAmong = (keys: Set<string>): boolean => own.every((each) => keys.has(assertionKey(each)));
      if (own.length === 0 || !isAmong(held)) return false;
      const takers = runAsOftenAs(gone, asserting(own, gone.leaf.file));
      const tests = takers.map(({ test }) => test);
      // A merged test need not repeat what its parts both asserted.
      const kept = new Set(tests.flatMap(assertionsOf).map(assertionKey));
      if (!isAmong(kept) || stepsShared(gone, tests) < 0.75) return false;
      claim(takers, own);
      return true;
    },
  };
}
