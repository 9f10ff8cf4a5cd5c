import { titleKey } from '../../model/leaf.js';
import { createLikeness, type Likeness } from './likeness.js';
import { type Pair, type Test, takePairs, titleOf } from './suite.js';

export interface Matching {
  pairs: Pair[];
  gone: Test[];
  added: Test[];
}

/** How sure it is that `after` is `before` renamed, moved or edited. Zero if it is another test. */
function confidence({ base, head }: Pair, { title, assertions, steps }: Likeness): number {
  const isSameFile = base.leaf.file === head.leaf.file;
  const body = (assertions + steps) / 2;
  const score = 0.4 * assertions + 0.3 * steps + 0.3 * title;
  const keepsTitle = titleOf(base) === titleOf(head);
  const keepsPath = base.leaf.titlePath.join('\n') === head.leaf.titlePath.join('\n');
  const isSame =
    score >= 0.5 ||
    (keepsTitle && (body >= 0.15 || (keepsPath && base.leaf.titlePath.length > 1))) ||
    (isSameFile && title >= 0.7 && body >= 0.25);
  return isSame ? score + (keepsTitle ? 0.3 : 0) + (isSameFile ? 0.1 : 0) : 0;
}

/** Finds each test of the base again: by its name, then by its exact content, then by likeness. */
export function matchTests(base: Test[], head: Test[]): Matching {
  const [gone, added] = [new Set(base), new Set(head)];
  const withContent =
    (nameOf: (test: Test) => string) =>
    (test: Test): string | undefined =>
      test.facts && `${test.facts.fingerprint}\n${nameOf(test)}`;
  const keys = [
    ({ leaf }: Test): string => titleKey(leaf),
    withContent(({ leaf }) => leaf.titlePath.join('\n')),
    withContent(titleOf),
    withContent(({ leaf }) => leaf.file),
    withContent(() => ''),
  ];
  const pairs = keys.flatMap((key) => takePairs(gone, added, key)).map(([base, head]) => ({ base, head }));

  const likenessOf = createLikeness(base, head);
  const candidates: (Pair & { score: number })[] = [];
  for (const base of gone)
    for (const head of added) {
      const score = confidence({ base, head }, likenessOf(base, head));
      if (score > 0) candidates.push({ base, head, score });
    }
  for (const { base, head } of candidates.sort((a, b) => b.score - a.score)) {
    if (!gone.has(base) || !added.has(head)) continue;
    gone.delete(base);
    added.delete(head);
    pairs.push({ base, head });
  }
  return { pairs, gone: [...gone], added: [...added] };
}
