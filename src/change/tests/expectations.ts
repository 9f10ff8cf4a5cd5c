// Finds what took the place of each assertion that a test lost, and says whether it accepts more.
import type { Assertion } from '../../scope/bodies/facts.js';
import { type Acceptance, acceptanceOf, claimOf, implies, partsOf, Rank } from './acceptance.js';
import { showAssertion, takePairs } from './suite.js';

export interface Alteration {
  kind: 'changed-expectation' | 'changed-check' | 'weaker-matcher';
  cause?: string;
  detail: string;
}
type Outcome = Omit<Alteration, 'detail'> | undefined;

const WEAKER: Outcome = { kind: 'weaker-matcher' };
const OTHER_VALUE: Outcome = { kind: 'changed-expectation' };
const OTHER_SUBJECT: Outcome = { kind: 'changed-check', cause: 'Its subject changed' };
/** Past this many comparisons, merged assertions are not looked for. */
const MOST_COMPARED = 250_000;

/** A value that only a run determines has changed if both its spelling and its origin have. */
function expectsOther({ written: old, expected }: Acceptance, { written: now, expected: next }: Acceptance): boolean {
  return expected !== next && (old.constants !== now.constants || old.written.expected !== now.written.expected);
}

function judgeClaim(old: Acceptance, now: Acceptance): Outcome {
  if (old.matcher === now.matcher && old.negated !== now.negated && !expectsOther(old, now))
    return now.written.negated && !old.written.negated
      ? { kind: 'weaker-matcher', cause: 'It gained .not' }
      : OTHER_VALUE;
  if (implies(now, old)) {
    const isNewlyConditional = now.written.isConditional && !old.written.isConditional && !old.written.followsReturn;
    return isNewlyConditional ? { kind: 'changed-check', cause: 'It now runs only under a condition' } : undefined;
  }
  if (implies(old, now) || now.rank < old.rank) return WEAKER;
  if (old.matcher === now.matcher && now.rank === old.rank) return expectsOther(old, now) ? OTHER_VALUE : undefined;
  const isSharper = now.rank > old.rank && old.negated === now.negated && (!old.expected || old.written.isLoose);
  return isSharper || (old.expected && !expectsOther(old, now)) || old.rank <= Rank.allButOne ? undefined : OTHER_VALUE;
}

const TEXT_IN_LOCATOR = /(?:getByText\(|hasText: )("(?:[^"\\]|\\.)*"|\/.+?\/)/g;
const textsIn = ({ subject }: Acceptance): string =>
  [...subject.matchAll(TEXT_IN_LOCATOR)].map(([, text]) => text).join();

/** The element or value that is checked, whichever of its properties is read. */
const targetOf = ({ subject }: Acceptance): string =>
  subject.replace(/\.(length|(count|textContent|inputValue|title|url)\(\))$/, '');

function isWidened(old: Acceptance, now: Acceptance): boolean {
  const count = ({ subject }: Acceptance, operator: RegExp): number => subject.split(operator).length;
  const [before, after] = [targetOf(old), targetOf(now)];
  if (old.negated || now.negated || /^toBe(false|0)$/.test(old.matcher + old.expected)) return false;
  const gainedAlternative = after.includes(before) && count(now, /\.or\(| \|\| /) > count(old, /\.or\(| \|\| /);
  return gainedAlternative || (before.includes(after) && count(now, /\.and\(| && /) < count(old, /\.and\(| && /));
}

/** It says next to nothing, whatever it is about. */
const isEmpty = ({ rank, subject, expected }: Acceptance): boolean =>
  rank === Rank.anything ||
  subject === expected ||
  (rank <= Rank.truthy && /^(page|context|request|browser)(\.url\(\))?$/.test(subject) && !expected);

function judge(old: Acceptance, now: Acceptance): Outcome {
  if (isWidened(old, now)) return { kind: 'weaker-matcher', cause: 'Its subject now allows an alternative' };
  const isSameSource = old.written.written.subject === now.written.written.subject;
  // Where the source is the same, a subject that is a known value differs because the product does.
  if (targetOf(old) === targetOf(now) || (isSameSource && !/\.\w+\(/.test(now.subject))) return judgeClaim(old, now);
  if (isEmpty(now) && !isEmpty(old)) return WEAKER;
  if (isSameSource) return judgeClaim(old, now) ?? OTHER_SUBJECT;
  if (old.matcher !== now.matcher) return { kind: 'changed-expectation', cause: 'Another assertion took its place' };
  const isRetexted = textsIn(old) && textsIn(now) && textsIn(old) !== textsIn(now);
  return isRetexted || old.negated !== now.negated || expectsOther(old, now) ? OTHER_VALUE : OTHER_SUBJECT;
}

/** A matcher of the project's own stands for a check of its subject whose values it still names. */
const isInMatcher = (old: Acceptance, { written, subject, expected }: Acceptance): boolean =>
  written.definition !== undefined &&
  old.subject.startsWith(subject) &&
  (written.definition + expected).includes(old.expected.replace(/^"|"$/g, '') || old.matcher);

/** Takes out the checks that a new one implies, as a whole or by a part. One may stand for several that differ. */
function takeImplied(before: Set<Acceptance>, after: Set<Acceptance>): Acceptance[] {
  const offers = [...after].flatMap((whole) =>
    [whole, ...partsOf(whole)].map((part) => ({ whole, part, taken: new Set<string>() })),
  );
  if (offers.length * before.size > MOST_COMPARED) return [];
  for (const old of before) {
    const claim = old.subject + claimOf(old);
    const offer = offers.find(({ part, taken }) => {
      if (taken.has(claim) || (part.written.isConditional && !old.written.isConditional)) return false;
      return isInMatcher(old, part) || (part.subject === old.subject && implies(part, old));
    });
    if (!offer) continue;
    offer.taken.add(claim);
    before.delete(old);
    after.delete(offer.whole);
  }
  // The other parts of a merged check may each be the successor of one more.
  return offers.flatMap(({ whole, part, taken }) =>
    !after.has(whole) && part !== whole && taken.size === 0 ? [part] : [],
  );
}

/** `gone` are those that nothing took the place of, and `spare` counts the new ones that took the place of none. */
export function compareAssertions(
  base: Assertion[],
  head: Assertion[],
): { altered: Alteration[]; gone: Assertion[]; spare: number } {
  const [before, after] = [new Set(base.map(acceptanceOf)), new Set(head.map(acceptanceOf))];
  const pairBy = (key: (each: Acceptance) => string | undefined): [Acceptance, Acceptance][] =>
    takePairs(before, after, key);
  const sourceOf = ({ written }: Acceptance): string => written.written.subject;

  const same = [
    ...pairBy((each) => each.written.isConditional + each.subject + claimOf(each)),
    ...pairBy((each) => each.subject + claimOf(each)),
  ];
  const parts = new Set(takeImplied(before, after));
  const pairs = [
    ...same,
    ...takePairs(before, parts, ({ subject }) => subject),
    ...pairBy((each) => sourceOf(each) + claimOf(each)),
    ...pairBy((each) => each.subject + each.matcher),
    ...pairBy(targetOf),
    ...pairBy((each) => sourceOf(each) + each.matcher),
    ...pairBy(sourceOf),
    ...pairBy((each) => textsIn(each) + claimOf(each)),
    ...pairBy(claimOf),
    ...pairBy((each) => (each.expected ? each.negated + each.expected : undefined)),
    ...pairBy((each) => each.matcher),
    ...pairBy(() => ''),
  ];
  const altered = pairs.flatMap(([old, now]): Alteration[] => {
    const isRedefined =
      old.written.matcher === now.written.matcher && old.written.definition !== now.written.definition;
    const outcome =
      judge(old, now) ?? (isRedefined ? { kind: 'changed-check', cause: "Its matcher's body changed" } : undefined);
    const [was, is] = [old, now].map(
      ({ written }) =>
        showAssertion(written) +
        (isRedefined ? ` with ${written.definition?.slice(0, 200) ?? "Playwright's matcher"}` : ''),
    );
    return outcome ? [{ ...outcome, detail: `Before: ${was}\nAfter:  ${is}` }] : [];
  });
  return { altered, gone: [...before].map(({ written }) => written), spare: after.size };
}
