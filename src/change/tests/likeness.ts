import { memoize } from '../../model/collections.js';
import { assertionKey, assertionsOf, expectationKey, type ReadTest, titleOf, writtenKey } from './suite.js';

/** One object for all the tests that have it, since a text for each would fill the memory in a large suite. */
export interface Feature {
  weight: number;
}

type Features = Set<Feature>;

/** Each from 0 to 1. */
export interface Likeness {
  title: number;
  assertions: number;
  steps: number;
}

/** A feature weighs less the more tests share it, so that a common login makes no two tests alike. */
function weigher(sides: ReadTest[][], featuresOf: (test: ReadTest) => string[]): (test: ReadTest) => Features {
  const featureOf = memoize((): Feature => ({ weight: 1 }));
  const read = (test: ReadTest): Features => new Set(featuresOf(test).map(featureOf));
  for (const tests of sides) {
    const counts = new Map<Feature, number>();
    for (const test of tests) for (const feature of read(test)) counts.set(feature, (counts.get(feature) ?? 0) + 1);
    for (const [feature, count] of counts) feature.weight = Math.min(feature.weight, 1 / count);
  }
  const known = new Map<ReadTest, Features>();
  return (test) => {
    const features = known.get(test) ?? read(test);
    known.set(test, features);
    return features;
  };
}

/** Dice's coefficient. Undefined if there is nothing to compare. */
function overlap(first: Features, second: Features): number | undefined {
  let [shared, total] = [0, 0];
  for (const { weight } of second) total += weight;
  for (const feature of first) {
    total += feature.weight;
    if (second.has(feature)) shared += 2 * feature.weight;
  }
  return total > 0 ? shared / total : undefined;
}

/** Any two tests may use a button. */
const ROLE = /getByRole\("\w+"/g;

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

function wordingOf(test: ReadTest): string[] {
  const code = [...(test.facts?.steps ?? []), ...assertionsOf(test).map(({ subject, expected }) => subject + expected)];
  const strings = code.flatMap((each) => each.replace(ROLE, '').match(/"(\\.|[^"\\])*"/g) ?? []);
  return strings.flatMap((text) => (/[\p{L}\p{N}]/u.test(text) ? wordsIn(text) : text));
}

export interface LikenessMeasure {
  between(before: ReadTest, after: ReadTest): Likeness;
  /** How alike the words in their strings are, which outlast a rewrite of every locator and matcher. */
  inWording(before: ReadTest, after: ReadTest): number;
  /** Tests that have none of these in common are not alike at all. */
  featuresOf(test: ReadTest): Feature[];
}

export function createLikeness(base: ReadTest[], head: ReadTest[]): LikenessMeasure {
  const sides = [base, head].map((tests) => tests.filter(({ facts }) => facts));
  const words = weigher([], (test) => wordsIn(titleOf(test)));
  let wording: ((test: ReadTest) => Features) | undefined;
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
    inWording(before, after) {
      wording ??= weigher(sides, wordingOf);
      return overlap(wording(before), wording(after)) ?? 0;
    },
    featuresOf: (test) => [...words(test), ...claims(test), ...calls(test)],
  };
}
