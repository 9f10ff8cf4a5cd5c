import { groupBy } from '../../model/collections.js';
import type { Feature } from './likeness.js';
import { type ReadTest, titleOf } from './suite.js';

type Trait = Feature | string;

/**
 * For each gone test, at most `size` added tests that it may have become: those that share its rarest features. Of a
 * feature that too many share, it takes those at about its own place, since a wholesale change tends to keep the order.
 */
export function shortlists(
  gone: ReadTest[],
  added: ReadTest[],
  size: number,
  featuresOf: (test: ReadTest) => Feature[],
): ReadTest[][] {
  const keysOf = (test: ReadTest): Trait[] => [
    ...new Set([test.leaf.file, test.leaf.titlePath.join('\n'), titleOf(test), ...featuresOf(test)]),
  ];
  const [givers, takers] = [groupBy(gone, keysOf), groupBy(added, keysOf)];
  const passed = new Map<Trait, number>();
  return gone.map((test) => {
    const shared = keysOf(test).flatMap((key) => {
      const [tests, rank] = [takers.get(key), passed.get(key) ?? 0];
      passed.set(key, rank + 1);
      return tests ? [{ tests, share: rank / (givers.get(key)?.length ?? 1) }] : [];
    });
    const chosen = new Set<ReadTest>();
    for (const { tests, share } of shared.sort((a, b) => a.tests.length - b.tests.length)) {
      const room = size - chosen.size;
      const start = Math.max(0, Math.min(Math.round(share * tests.length - room / 2), tests.length - room));
      for (const each of tests.slice(start, start + room)) chosen.add(each);
    }
    return [...chosen];
  });
}
