// What a change took from tests that the source cannot list.
import { byFile, groupBy, memoize } from '../../model/collections.js';
import { type Problem, wholeFile } from '../../model/problem.js';
import type { Outline } from '../../scope/bodies/facts.js';
import type { Matching } from './matching.js';
import { assertionsOf, type ReadTest, type SuiteVersion, takePairs } from './suite.js';

/** What each side has and the other lacks. */
function unpaired<T>(before: T[], after: T[], keyOf: (item: T) => string): [T[], T[]] {
  const [lost, gained] = [new Set(before), new Set(after)];
  takePairs(lost, gained, keyOf);
  return [[...lost], [...gained]];
}

/** Compares each changed file that had unresolved sites by its outline. */
export function judgeUnlistedTests(base: SuiteVersion, head: SuiteVersion, { added, gone }: Matching): Problem[] {
  const changed = Object.keys(head.inventory.sources).filter(
    (file) => base.inventory.sources[file] !== head.inventory.sources[file],
  );
  const [sitesBefore, sitesNow] = [byFile(base.inventory.unresolved), byFile(head.inventory.unresolved)];
  const judged = changed.filter((file) => sitesBefore(file).length > 0);
  if (judged.length === 0) return [];
  const filesOf = (tests: ReadTest[]): Set<string> => new Set(tests.map(({ leaf }) => leaf.file));
  const [listedBefore, listedNow, withLosses] = [filesOf(base.tests), filesOf(head.tests), filesOf(gone)];
  const hasTests = (file: string): boolean => sitesNow(file).length > 0 || listedNow.has(file);
  const addedByFile = groupBy(added, ({ leaf }) => [leaf.file]);
  const gainsOf = <T>(pick: (outline: Outline) => T[], keyOf: (item: T) => string): (T & { file: string })[] =>
    changed.flatMap((file) => {
      const [before, after] = [base, head]
        .map((suite) => suite.outlineOf(file))
        .map((each) => (each ? pick(each) : []));
      return unpaired(before ?? [], after ?? [], keyOf)[1].map((gain) => ({ ...gain, file }));
    });
  const titleOf = ({ title }: { title: string }): string => title;
  const newTests = groupBy(
    gainsOf(({ tests }) => tests, titleOf),
    ({ title }) => [title],
  );
  const gains = gainsOf(
    ({ assertions }) => assertions,
    ({ matcher, helper }) => `${matcher} ${helper}`,
  );
  const helperGainsIn = byFile(gains.filter(({ helper }) => helper));
  const anywhere = groupBy(gains, ({ matcher }) => [matcher]);
  const outsideSpecs = groupBy(gains, ({ matcher, file }) => (hasTests(file) ? [] : [matcher]));

  function judgeFile(file: string): Problem[] {
    const [before, after] = [base.outlineOf(file), head.outlineOf(file)];
    if (!before || !after) return [];
    const place = wholeFile(file);
    const arrivals = addedByFile.get(file) ?? [];
    const [old, now] = [new Set(before.tests), new Set(after.tests)];
    const pairs = [...takePairs(old, now, titleOf), ...(withLosses.has(file) ? [] : takePairs(old, now, () => ''))];
    const moved = [...groupBy(old, ({ title }) => [title])].flatMap(
      ([title, { length }]) => newTests.get(title)?.slice(0, length) ?? [],
    );
    const hasMoved = takePairs(old, new Set(moved), titleOf).length > 0;
    const isEmptied = before.tests.length === 0 && !hasTests(file) && !listedBefore.has(file);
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
    const here = new Set([...helperGainsIn(file), ...arrivals.flatMap(assertionsOf)].map(({ matcher }) => matcher));
    const isKept = memoize(
      (matcher) =>
        here.has(matcher) || (hasMoved ? anywhere : outsideSpecs).get(matcher)?.some((gain) => gain.file !== file),
    );
    const [lost, gained] = unpaired(before.assertions, after.assertions, ({ matcher }) => matcher);
    if (lost.filter(({ matcher }) => !isKept(matcher)).length <= gained.length) return problems;
    const detail = `Outside its listed tests, the file had ${before.assertions.length} and has ${after.assertions.length}.`;
    return [...problems, { kind: 'fewer-assertions', ...place, detail }];
  }

  return judged.flatMap(judgeFile);
}
