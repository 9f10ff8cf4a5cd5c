// Checks that a change brought in, and that the source alone shows to prove nothing.
import type { Check } from '../../model/checks.js';
import { distinct } from '../../model/collections.js';
import type { Leaf } from '../../model/inventory.js';
import { type Problem, positionName, shownAt } from '../../model/problem.js';
import { type SuiteVersion, takePairs } from './suite.js';

type Flawed = Check & { leaf: Leaf; text: string };

function flawedIn({ tests, textOf, pathOf }: SuiteVersion): Set<Flawed> {
  const flawed = tests.flatMap(({ leaf, facts }) =>
    (leaf.parked || !facts?.mayBeFlawed ? [] : facts.checks).flatMap((check) =>
      check.flaw ? [{ ...check, file: pathOf(check.file), leaf }] : [],
    ),
  );
  const withText = distinct(flawed, positionName).map((check) => {
    const { file, start, end } = check;
    const lines =
      textOf(file)
        ?.split(/\r\n?|\n/)
        .slice(start.line - 1, end.line) ?? [];
    lines.push(lines.pop()?.slice(0, end.column - 1) ?? '');
    return {
      ...check,
      text: lines
        .join('')
        .slice(start.column - 1)
        .replace(/[\s'"`,]/g, ''),
    };
  });
  return new Set(withText);
}

/** One that only moved or was reformatted is not new. */
export function newFlaws(base: SuiteVersion, head: SuiteVersion): Problem[] {
  const now = flawedIn(head);
  if (now.size === 0) return [];
  const old = flawedIn(base);
  takePairs(old, now, ({ file, text }) => `${file} ${text}`);
  takePairs(old, now, ({ text }) => text);
  // A renamed variable or another locator leaves the test as it was.
  takePairs(old, now, ({ leaf, flaw }) => [leaf.file, leaf.titlePath, flaw?.reason].join());
  return [...now].map(({ leaf: { file, titlePath }, flaw, ...at }) => ({
    kind: flaw?.kind === 'cannot-fail' ? 'cannot-fail' : 'unfinished-assertion',
    file,
    titlePath,
    ...shownAt(file, at),
    cause: flaw?.reason,
  }));
}
