import { assertionKey, assertionsOf, expectationKey, type Test, titleOf, writtenKey } from './suite.js';

type Features = Map<string, number>;

/** Each from 0 to 1. */
export interface Likeness {
  title: number;
  assertions: number;
  steps: number;
}

/** A feature weighs less the more tests share it, so that a common login makes no two tests alike. */
function weigher(sides: Test[][], featuresOf: (test: Test) => string[]): (test: Test) => Features {
  const [base, head] = sides.map((tests) => {
    const counts = new Map<string, number>();
    for (const test of tests) for (const key of new Set(featuresOf(test))) counts.set(key, (counts.get(key) ?? 0) + 1);
    return counts;
  });
  const known = new Map<Test, Features>();
  return (test) => {
    const weightOf = (key: string): number => 1 / Math.max(base?.get(key) ?? 1, head?.get(key) ?? 1);
    const features = known.get(test) ?? new Map(featuresOf(test).map((key) => [key, weightOf(key)]));
    known.set(test, features);
    return features;
  };
}

/** Dice's coefficient. Undefined if there is nothing to compare. */
function overlap(first: Features, second: Features): number | undefined {
  let [shared, total] = [0, 0];
  for (const weight of second.values()) total += weight;
  for (const [key, weight] of first) {
    total += weight;
    if (second.has(key)) shared += 2 * weight;
  }
  return total > 0 ? shared / total : undefined;
}

export interface LikenessMeasure {
  between(before: Test, after: Test): Likeness;
  /** Tests that have none of these in common are not alike at all. */
  featuresOf(test: Test): string[];
}

export function createLikeness(base: Test[], head: Test[]): LikenessMeasure {
  const sides = [base, head].map((tests) => tests.filter(({ facts }) => facts));
  const words = weigher(
    [],
    (test) =>
      titleOf(test)
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu) ?? [],
  );
  const claims = weigher(sides, (test) =>
    assertionsOf(test).flatMap((each) => [
      assertionKey(each),
      each.subject,
      writtenKey(each),
      expectationKey(each) ?? each.subject,
    ]),
  );
  const calls = weigher(sides, ({ facts }) => facts?.steps ?? []);
  return {
    between(before, after) {
      const assertions = overlap(claims(before), claims(after));
      const steps = overlap(calls(before), calls(after));
      return {
        title: overlap(words(before), words(after)) ?? 0,
        assertions: assertions ?? steps ?? 0,
        steps: steps ?? assertions ?? 0,
      };
    },
    featuresOf: (test) => [...words(test).keys(), ...claims(test).keys(), ...calls(test).keys()],
  };
}
