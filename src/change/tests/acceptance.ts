// What a check accepts, and whether one check accepts all that another does.
import type { Assertion } from '../../scope/bodies/facts.js';

/** From the most that a check can accept to the least. */
export const Rank = { anything: 0, allButOne: 1, present: 2, truthy: 3, range: 4, pattern: 5, exact: 6, typed: 7 };

/** A check, in one form for all the ways to write it. */
export interface Acceptance {
  written: Assertion;
  subject: string;
  matcher: string;
  negated: boolean;
  expected: string;
  rank: number;
  /** The least and the greatest number that passes. */
  range?: [number, number];
}

const OPPOSITES: Record<string, string> = {
  toBeHidden: 'toBeVisible',
  toBeDisabled: 'toBeEnabled',
  toBeFalsy: 'toBeTruthy',
  toBeUndefined: 'toBeDefined',
};

/** Any other matcher, a custom one too, is taken to be exact. */
const RANKS: [RegExp, number][] = [
  [/^toBeDefined$/, Rank.anything],
  [/^toBeAttached$/, Rank.present],
  [/^(toBeTruthy|toBeVisible|assert\.ok)$/, Rank.truthy],
  [/^(toContain\w*|toMatch(Object)?|toHaveProperty|toBe(\w+Than\w*|CloseTo|InstanceOf|OK)|assert\.match)$/, Rank.range],
];

const EQUALS = /^(toBe|to(Strict)?Equal|assert\.\w*[eE]qual)$/;
/** A value that is read and then compared says the same as the matcher that reads it. */
const READERS: Record<string, string> = {
  'count()': 'toHaveCount',
  length: 'toHaveLength',
  'textContent()': 'toHaveText',
  'innerText()': 'toHaveText',
  'inputValue()': 'toHaveValue',
  'title()': 'toHaveTitle',
  'url()': 'toHaveURL',
};
/** Playwright's defaults. */
const TOLERANCES = { maxDiffPixels: 0, maxDiffPixelRatio: 0, threshold: 0.2 };
const TOLERANCE = /\b(maxDiffPixels|maxDiffPixelRatio|threshold): [\d.e-]+|[{}, ]/g;

function rankOf({ matcher, negated, expected }: Omit<Acceptance, 'rank'>, isLoose: boolean): number {
  if (negated && matcher === 'toBeDefined') return Rank.exact;
  if (negated && (expected || matcher === 'toBeNull')) return Rank.allButOne;
  if (matcher === 'toStrictEqual' && !isLoose) return Rank.typed;
  const rank = RANKS.find(([pattern]) => pattern.test(matcher))?.[1] ?? Rank.exact;
  const onlyExists = /^toHave(Attribute|Property)$/.test(matcher) && !expected.includes(', ');
  return isLoose || onlyExists ? rank - 1 : rank;
}

function rangeOf({ matcher, negated, expected }: Omit<Acceptance, 'rank'>): Acceptance['range'] {
  const [value = Number.NaN, digits = 2] = expected ? expected.split(', ').map(Number) : [];
  if (Number.isNaN(value + digits)) return undefined;
  const [, side, orEqual] = /^toBe(Greater|Less)Than(OrEqual)?$/.exec(matcher) ?? [];
  if (side) {
    const gap = Boolean(orEqual) === negated ? Math.max(1, Math.abs(value)) * Number.EPSILON : 0;
    return (side === 'Greater') !== negated ? [value + gap, Infinity] : [-Infinity, value - gap];
  }
  if (negated) return undefined;
  if (matcher === 'toBeCloseTo') return [value - 10 ** -digits / 2, value + 10 ** -digits / 2];
  return matcher === 'toBe' ? [value, value] : undefined;
}

export function acceptanceOf(written: Assertion): Acceptance {
  let { subject, matcher, negated, expected } = written;
  subject = subject.replaceAll('.first()', '.nth(0)');
  if (EQUALS.test(matcher) && !/^[[{]|\(/.test(written.constants)) matcher = 'toBe';
  const [, holder = '', read = ''] = /^(.*)\.(\w+(?:\(\))?)$/.exec(subject) ?? [];
  const [, state] = /^(?:is(Visible|Hidden|Enabled|Disabled|Checked|Editable)|ok)\(\)$/.exec(read) ?? [];
  const [, answer] = /^toBe(true|false|Truthy|Falsy)$/.exec(matcher + expected) ?? [];
  if (answer && (state || read === 'ok()'))
    [subject, matcher, negated, expected] = [holder, `toBe${state ?? 'OK'}`, negated !== /^f/i.test(answer), ''];
  const reader = Object.keys(READERS).find((key) => READERS[key] === matcher);
  if (reader) [subject, matcher] = [`${subject}.${reader}`, 'toBe'];
  else if (matcher === 'toContainText') [subject, matcher] = [`${subject}.textContent()`, 'toContain'];
  subject = subject.replace(/\.innerText\(\)$/, '.textContent()');
  const opposite = OPPOSITES[matcher];
  if (opposite) [matcher, negated] = [opposite, !negated];
  const form = { written, subject, matcher, negated, expected };
  const range = rangeOf(form);
  return { ...form, range, rank: range && negated ? Rank.range : rankOf(form, written.isLoose) };
}

/** What it says of each field or item. */
export const partsOf = ({ written }: Acceptance): Acceptance[] =>
  written.parts.map((part) => {
    const isLoose = /^(\/|expect\.)/.test(part.expected);
    return { ...acceptanceOf({ ...written, ...part, constants: part.expected, isLoose, parts: [] }), written };
  });

export const claimOf = ({ negated, matcher, expected }: Acceptance): string => `${negated} ${matcher} ${expected}`;

function toleratesNoMore(strict: string, lax: string): boolean {
  const allowed = (text: string, option: string, usual: number): number =>
    Number(new RegExp(`\\b${option}: ([\\d.e-]+)`).exec(text)?.[1] ?? usual);
  return (
    strict.replace(TOLERANCE, '') === lax.replace(TOLERANCE, '') &&
    Object.entries(TOLERANCES).every(([option, usual]) => allowed(strict, option, usual) <= allowed(lax, option, usual))
  );
}

/** Whether every value that passes `strict` is sure to pass `lax`, were their subjects the same. */
export function implies(strict: Acceptance, lax: Acceptance): boolean {
  if (claimOf(strict) === claimOf(lax)) return true;
  if (strict.range && lax.range) return strict.range[0] >= lax.range[0] && strict.range[1] <= lax.range[1];
  if (strict.negated || lax.negated) {
    // To rule out more is to accept less.
    const [excluded, fewer] = [lax, strict].map((each) => ({ ...each, negated: false })) as [Acceptance, Acceptance];
    return strict.negated && lax.negated && implies(excluded, fewer);
  }
  if (/^to(HaveScreenshot|MatchSnapshot)$/.test(lax.matcher))
    return strict.matcher === lax.matcher && toleratesNoMore(strict.expected, lax.expected);
  if (lax.matcher === 'toContain' && /^to(Be|Contain)$/.test(strict.matcher))
    return (
      [strict, lax].every(({ expected }) => /^".*"$/.test(expected)) &&
      strict.expected.slice(1, -1).includes(lax.expected.slice(1, -1))
    );
  if (lax.matcher !== 'toMatchObject' || lax.written.parts.length === 0) return false;
  const leavesOf = (each: Acceptance): string[] =>
    partsOf(each).flatMap((part) => (part.matcher === 'toBe' ? [part.subject + part.expected] : []));
  const [known, wanted] = [leavesOf(strict), leavesOf(lax)];
  return wanted.length > 0 && wanted.every((leaf) => known.includes(leaf));
}
