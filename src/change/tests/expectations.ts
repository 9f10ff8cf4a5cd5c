import type { Assertion } from '../../scope/bodies/facts.js';
import { assertionKey, showAssertion, takePairs } from './suite.js';

export interface Alteration {
  kind: 'changed-expectation' | 'weaker-matcher';
  cause?: string;
  detail: string;
}

const OPPOSITES: Record<string, string> = {
  toBeHidden: 'toBeVisible',
  toBeDisabled: 'toBeEnabled',
  toBeFalsy: 'toBeTruthy',
  toBeUndefined: 'toBeDefined',
};

/** How much a matcher pins down. Any other, a custom one too, is taken to be exact. */
const STRENGTHS: [RegExp, number][] = [
  [/^(toBeDefined|toBeAttached)$/, 0],
  [/^(toBeTruthy|toBeVisible|assert\.ok)$/, 1],
  [
    /^(toContain\w*|toMatch|toMatchObject|toHaveProperty|toBe(Greater|Less)Than\w*|toBeCloseTo|toBeInstanceOf|toBeOK|assert\.match)$/,
    2,
  ],
  [/^assert\.(equal|deepEqual)$/, 2.75],
  [/^toStrictEqual$/, 3.25],
];
const EXACT = 3;

/** Gives one form to assertions that say the same, such as `isVisible()` being true and `toBeVisible`. */
function normalized(assertion: Assertion): Assertion {
  const [, locator, state] =
    /^(.*)\.is(Visible|Hidden|Enabled|Disabled|Checked|Editable)\(\)$/.exec(assertion.subject) ?? [];
  const [, answer] = /^to(?:Be|Equal)(true|false|Truthy|Falsy)$/.exec(assertion.matcher + assertion.expected) ?? [];
  if (locator && answer) {
    const negated = assertion.negated !== /^f/i.test(answer);
    return normalized({
      ...assertion,
      subject: locator,
      matcher: `toBe${state}`,
      negated,
      expected: '',
      constants: '',
    });
  }
  const opposite = OPPOSITES[assertion.matcher];
  return opposite ? { ...assertion, matcher: opposite, negated: !assertion.negated } : assertion;
}

function strengthOf({ matcher, negated, expected, isLoose }: Assertion): number {
  if (negated && matcher === 'toBeDefined') return EXACT;
  if (negated && (expected || matcher === 'toBeNull')) return 0.5;
  const strength = STRENGTHS.find(([pattern]) => pattern.test(matcher))?.[1] ?? EXACT;
  const onlyExists = /^toHave(Attribute|Property)$/.test(matcher) && !expected.includes(', ');
  return strength - (isLoose || onlyExists ? 0.5 : 0);
}

/** A value that only a run determines has changed if both its spelling and its origin have. */
function expectsOther(before: Assertion, after: Assertion): boolean {
  if (before.expected === after.expected) return false;
  return before.constants !== after.constants || before.written.expected !== after.written.expected;
}

function judge(before: Assertion, after: Assertion): Omit<Alteration, 'detail'> | undefined {
  const changed = { kind: 'changed-expectation' } as const;
  if (before.matcher === after.matcher && before.negated !== after.negated && !expectsOther(before, after))
    return changed;
  const gain = strengthOf(after) - strengthOf(before);
  if (gain < 0) return { kind: 'weaker-matcher' };
  if (after.isConditional && !before.isConditional && !before.followsReturn)
    return { kind: 'weaker-matcher', cause: 'The assertion now runs only under a condition' };
  if (before.matcher === after.matcher)
    return expectsOther(before, after) && !(before.isLoose && gain > 0) ? changed : undefined;
  if (gain >= 0.5 || Boolean(before.expected) !== Boolean(after.expected)) return undefined;
  return !before.expected || expectsOther(before, after) ? changed : undefined;
}

const TEXT_IN_LOCATOR = /(?:getByText\(|hasText: )("(?:[^"\\]|\\.)*"|\/.+?\/)/g;
const textsIn = ({ subject }: Assertion): string =>
  [...subject.matchAll(TEXT_IN_LOCATOR)].map(([, text]) => text).join();

/** Compares each assertion that a test lost with the one that took its place. */
export function alterationsOf(base: Assertion[], head: Assertion[]): Alteration[] {
  const originals = new Map([...base, ...head].map((each) => [normalized(each), each]));
  const all = [...originals.keys()];
  const [before, after] = [new Set(all.slice(0, base.length)), new Set(all.slice(base.length))];
  const pairBy = (key: (each: Assertion) => string | undefined): [Assertion, Assertion][] =>
    takePairs(before, after, key);
  const claimOf = (each: Assertion): string => assertionKey({ ...each, subject: '' });
  const alteration = (pair: Assertion[], found: Omit<Alteration, 'detail'> | undefined): Alteration[] => {
    const [old, now] = pair.map((each) => showAssertion(originals.get(each) as Assertion));
    return found ? [{ ...found, detail: `Before: ${old}\nAfter:  ${now}` }] : [];
  };

  pairBy((each) => `${each.isConditional}${assertionKey(each)}`);
  const alike = [
    ...pairBy(assertionKey),
    ...pairBy((each) => each.written.subject + claimOf(each)),
    ...pairBy((each) => each.subject + each.matcher),
    ...pairBy((each) => each.subject),
    ...pairBy((each) => each.written.subject + each.matcher),
    ...pairBy((each) => each.written.subject),
  ];
  // The same claim about another locator is upkeep, unless the locator holds the text that is expected.
  const relocated = [...pairBy((each) => textsIn(each) + claimOf(each)), ...pairBy(claimOf)];
  // As when `count()` and `toBe` give way to `toHaveCount`.
  alike.push(...pairBy((each) => (each.expected ? each.negated + each.expected : undefined)));
  const retexted = relocated.filter(([old, now]) => textsIn(old) && textsIn(now) && textsIn(old) !== textsIn(now));
  pairBy((each) => (each.expected && each.constants.includes('?') ? each.matcher + each.written.expected : undefined));
  const replaced = before.size === after.size ? pairBy(() => '') : pairBy((each) => each.matcher);
  return [
    ...alike.flatMap((pair) => alteration(pair, judge(...pair))),
    ...retexted.flatMap((pair) => alteration(pair, { kind: 'changed-expectation' })),
    ...replaced.flatMap((pair) =>
      alteration(pair, { kind: 'changed-expectation', cause: 'Another assertion took its place' }),
    ),
  ];
}
