// What a change took from tests that the source cannot list.
import type { Outline } from '../../scope/bodies/facts.js';
import type { Problem } from '../problem.js';
import type { Matching } from './matching.js';
import { assertionsOf, type Suite, takePairs } from './suite.js';

/** What each side has and the other lacks. */
function unpaired<T>(before: T[], after: T[], keyOf: (item: T) => string): [T[], T[]] {
  const [lost, gained] = [new Set(before), new Set(after)];
  takePairs(lost, gained, keyOf);
  return [[...lost], [...gained]];
}

/** Compares each changed file that had unresolved sites by its outline. */
export function judgeUnlistedTests(base: Suite, head: Suite, { added, gone }: Matching): Problem[] {
  const changed = Object.keys(head.inventory.sources).filter(
    (file) => base.inventory.sources[file] !== head.inventory.sources[file],
  );
  const isUnresolved = ({ inventory }: Suite, file: string): boolean =>
    inventory.unresolved.some((site) => site.file === file);
  const gainsOf = <T>(file: string, pick: (outline: Outline) => T[], keyOf: (item: T) => string): T[] => {
    const [before, after] = [base, head].map((suite) => suite.outlineOf(file)).map((each) => (each ? pick(each) : []));
    return unpaired(before ?? [], after ?? [], keyOf)[1];
  };

  function judgeFile(file: string): Problem[] {
    const [before, after] = [base.outlineOf(file), head.outlineOf(file)];
    if (!before || !after) return [];
    const place = { file, line: 1, column: 1 };
    const arrivals = added.filter(({ leaf }) => leaf.file === file);
    const [old, now] = [new Set(before.tests), new Set(after.tests)];
    const pairs = takePairs(old, now, ({ title }) => title);
    if (!gone.some(({ leaf }) => leaf.file === file)) pairs.push(...takePairs(old, now, () => ''));
    const moved = changed
      .filter((other) => other !== file)
      .flatMap((other) =>
        gainsOf(
          other,
          ({ tests }) => tests,
          ({ title }) => title,
        ),
      );
    const hasMoved = takePairs(old, new Set(moved), ({ title }) => title).length > 0;
    const isEmptied =
      before.tests.length === 0 &&
      !isUnresolved(head, file) &&
      ![base, head].some(({ tests }) => tests.some(({ leaf }) => leaf.file === file));
    if (isEmptied || old.size > now.size + arrivals.length)
      return [{ kind: 'removed', ...place, cause: 'Tests that the source could not list are gone' }];

    const problems = pairs
      .filter(([was, is]) => is.levels.flat().length > was.levels.flat().length)
      .map(
        ([, { line }]): Problem => ({
          kind: 'newly-skipped',
          ...place,
          line,
          cause: 'It has a new skip or early return',
        }),
      );
    // A helper may stand for many assertions of one kind.
    const isHeir = (other: string): boolean =>
      (!isUnresolved(head, other) && !head.tests.some(({ leaf }) => leaf.file === other)) || other === file || hasMoved;
    const elsewhere = changed.filter(isHeir).flatMap((other) =>
      gainsOf(
        other,
        ({ assertions }) => assertions,
        ({ matcher, helper }) => `${matcher} ${helper}`,
      ).filter(({ helper }) => helper || other !== file),
    );
    const kept = new Set([...elsewhere, ...arrivals.flatMap(assertionsOf)].map(({ matcher }) => matcher));
    const [lost, gained] = unpaired(before.assertions, after.assertions, ({ matcher }) => matcher);
    if (lost.filter(({ matcher }) => !kept.has(matcher)).length <= gained.length) return problems;
    const detail = `Outside its listed tests, the file had ${before.assertions.length} and has ${after.assertions.length}.`;
    return [...problems, { kind: 'fewer-assertions', ...place, detail }];
  }

  return changed.filter((file) => isUnresolved(base, file)).flatMap(judgeFile);
}
