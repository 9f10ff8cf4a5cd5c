import { titleKey } from '../../model/leaf.js';
import { createLikeness, type LikenessMeasure } from './likeness.js';
import { shortlists } from './shortlist.js';
import { type Pair, type ReadTest, takePairs, titleOf } from './suite.js';

export interface Matching {
  pairs: Pair[];
  gone: ReadTest[];
  added: ReadTest[];
}

/** Up to this many pairs, each gone test is compared with each added one. */
const MAX_PAIRS = 250_000;
const SHORTEST_LIST = 20;
const MAX_ROUNDS = 4;

/** How sure it is that `after` is `before` renamed, moved or edited. Zero if it is another test. */
function confidence({ base, head }: Pair, { between }: LikenessMeasure): number {
  const { title, assertions, steps } = between(base, head);
  const isSameFile = base.leaf.file === head.leaf.file;
  const body = (assertions + steps) / 2;
  const score = 0.4 * assertions + 0.3 * steps + 0.3 * title;
  const keepsTitle = titleOf(base) === titleOf(head);
  const keepsPath = keepsTitle && base.leaf.titlePath.join('\n') === head.leaf.titlePath.join('\n');
  const isSame =
    score >= 0.5 ||
    (keepsTitle && (body >= 0.15 || (keepsPath && base.leaf.titlePath.length > 1))) ||
    (isSameFile && title >= 0.7 && body >= 0.25);
  return isSame ? score + (keepsTitle ? 0.3 : 0) + (isSameFile ? 0.1 : 0) : 0;
}

/** A test that was renamed and rewritten stays in its file, and still speaks of the same things. */
function rewriteConfidence({ base, head }: Pair, { inWording }: LikenessMeasure): number {
  const score = base.leaf.file === head.leaf.file ? inWording(base, head) : 0;
  return score >= 0.5 ? score : 0;
}

/** Pairs the most alike first, and takes them out of both sets. */
function takeAlike(
  gone: Set<ReadTest>,
  added: Set<ReadTest>,
  measure: LikenessMeasure,
  scoreOf: typeof confidence,
): Pair[] {
  const [before, after] = [[...gone], [...added]];
  const size = Math.max(SHORTEST_LIST, Math.floor(MAX_PAIRS / before.length));
  const lists = after.length > size ? shortlists(before, after, size, measure.featuresOf) : [];
  const candidates: (Pair & { score: number })[] = [];
  for (const [index, base] of before.entries())
    for (const head of lists[index] ?? after) {
      const score = scoreOf({ base, head }, measure);
      if (score > 0) candidates.push({ base, head, score });
    }
  const pairs: Pair[] = [];
  for (const { base, head } of candidates.sort((a, b) => b.score - a.score)) {
    if (!gone.has(base) || !added.has(head)) continue;
    gone.delete(base);
    added.delete(head);
    pairs.push({ base, head });
  }
  return pairs;
}

/** Finds each test of the base again: by its name, then by its exact content, then by likeness. */
export function matchTests(base: ReadTest[], head: ReadTest[]): Matching {
  const [gone, added] = [new Set(base), new Set(head)];
  const withContent =
    (nameOf: (test: ReadTest) => string) =>
    (test: ReadTest): string | undefined =>
      test.facts && `${test.facts.fingerprint}\n${nameOf(test)}`;
  const keys = [
    ({ leaf }: ReadTest): string => titleKey(leaf),
    withContent(({ leaf }) => leaf.titlePath.join('\n')),
    withContent(titleOf),
    withContent(({ leaf }) => leaf.file),
    withContent(() => ''),
  ];
  const pairs = keys.flatMap((key) => takePairs(gone, added, key)).map(([base, head]) => ({ base, head }));

  let likeness: LikenessMeasure | undefined;
  // Shortlists can miss a pair, so what is left gets new and longer ones.
  for (const scoreOf of [confidence, rewriteConfidence])
    for (let round = 0; round < MAX_ROUNDS && gone.size > 0 && added.size > 0; round++) {
      likeness ??= createLikeness(base, head);
      const alike = takeAlike(gone, added, likeness, scoreOf);
      if (alike.length === 0) break;
      for (const pair of alike) pairs.push(pair);
    }
  return { pairs, gone: [...gone], added: [...added] };
}
