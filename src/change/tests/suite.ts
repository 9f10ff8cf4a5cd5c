import { groupBy } from '../../model/collections.js';
import type { Inventory, Leaf } from '../../model/inventory.js';
import { identityOf } from '../../model/leaf.js';
import type { Problem } from '../../model/problem.js';
import type { Assertion, BodyFacts, Outline } from '../../scope/bodies/facts.js';

/** A test, with what its source says that it does. */
export interface ReadTest {
  leaf: Leaf;
  /** Absent where neither the spec nor its imports changed. */
  facts?: BodyFacts;
}

/** One side of a change. */
export interface SuiteVersion {
  inventory: Inventory;
  /** Those that the change may have touched. */
  tests: ReadTest[];
  factsOf(test: Pick<Leaf, 'file' | 'titlePath'>): BodyFacts | undefined;
  /** The text of a file, by its path from the project root. */
  textOf(file: string): string | undefined;
  /** An absolute path, from the project root. */
  pathOf(file: string): string;
  outlineOf(file: string): Outline | undefined;
}

/** A test before and after the change. */
export interface Pair {
  base: ReadTest;
  head: ReadTest;
}

export const assertionsOf = ({ facts }: ReadTest): Assertion[] => facts?.assertions ?? [];

export const titleOf = ({ leaf }: ReadTest): string => leaf.titlePath.at(-1) ?? '';

export function problemAt({ leaf }: ReadTest, rest: Omit<Problem, 'file' | 'line' | 'column'>): Problem {
  return { ...identityOf(leaf), ...rest };
}

export function assertionKey({ subject, negated, matcher, expected }: Assertion): string {
  return `${subject}\n${negated}\n${matcher}\n${expected}`;
}

/** What it expects, whatever the subject. Undefined if that is too common to identify it. */
export function expectationKey({ negated, matcher, expected, constants }: Assertion): string | undefined {
  return /^(|\?|true|false|\d)$/.test(constants) ? undefined : `${negated}\n${matcher}\n${expected}`;
}

/** Equal where the source is, though a helper or a variable that it uses may have changed. */
export function writtenKey({ negated, matcher, written, constants }: Assertion): string {
  return [written.subject, negated, matcher, written.expected, constants].join('\n\n');
}

export function showAssertion({ label: subject, negated, matcher, expected }: Assertion): string {
  if (matcher === 'throw') return `if (${subject}) throw`;
  if (matcher.startsWith('waitFor')) return `${subject}.${matcher}(${expected})`;
  if (!matcher.startsWith('assert.')) return `expect(${subject})${negated ? '.not' : ''}.${matcher}(${expected})`;
  return `${negated ? 'not ' : ''}${matcher}(${[subject, expected].filter(Boolean).join(', ')})`;
}

/** Pairs items of equal key in order, and takes them out of both sets. */
export function takePairs<T>(before: Set<T>, after: Set<T>, keyOf: (item: T) => string | undefined): [T, T][] {
  const waiting = groupBy([...after].reverse(), (item) => [keyOf(item)]);
  waiting.delete(undefined);
  return [...before].flatMap((item): [T, T][] => {
    const match = waiting.get(keyOf(item))?.pop();
    if (!match) return [];
    before.delete(item);
    after.delete(match);
    return [[item, match]];
  });
}

/** The assertions of `from` that `other` lacks, repeats included. */
export function without(from: Assertion[], other: Assertion[]): Assertion[] {
  const rest = new Set(from);
  const others = new Set(other);
  for (const key of [assertionKey, writtenKey]) takePairs(rest, others, key);
  return [...rest];
}
