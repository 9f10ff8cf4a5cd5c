import { groupBy } from '../../model/collections.js';
import { identityOf, leafKey, placeName } from '../../model/leaf.js';
import type { MutantResult } from '../../model/mutants.js';
import type { Place, Problem } from '../../model/problem.js';
import { firstFew, formatNumber, plural, shorten } from '../../model/text.js';
import type { Facts } from '../facts.js';

export interface MutationRun {
  results: MutantResult[];
  /** Changed or targeted files in a language that cannot be mutated. */
  notMutated?: string[];
  /** The percentage of mutants that must be noticed. Default: 100. */
  minScore?: number;
  /** Where to say that no test loaded the instrumented code, if none did. */
  neverLoaded?: Place;
}

const MAX_LINE_LENGTH = 120;
const MAX_DIFF_LINES = 4;
const MAX_TESTS = 5;
const MAX_FILES = 50;

function firstLines(lines: string[], limit: number): string[] {
  return lines.length > limit ? [...lines.slice(0, limit), `… and ${formatNumber(lines.length - limit)} more`] : lines;
}

function diffSide(sign: string, code: string): string[] {
  const lines = code.split(/\r?\n/).map((line) => shorten(line, MAX_LINE_LENGTH));
  return firstLines(lines, MAX_DIFF_LINES).map((line) => `${sign} ${line}`);
}

function survivorProblem({ status, file, line, column, original, replacement, ranBy }: MutantResult): Problem {
  const fault = `\`${shorten(replacement.replace(/\s+/g, ' '), MAX_LINE_LENGTH)}\``;
  const isUnreached = status === 'unreached';
  const detail = [
    isUnreached ? `It could be ${fault} instead` : `${plural(ranBy.length, 'test')} ran ${fault} and stayed green`,
    ...diffSide('-', original),
    ...diffSide('+', replacement),
    ...firstLines(ranBy.map(placeName), MAX_TESTS),
  ];
  return { kind: isUnreached ? 'unreached-mutant' : 'unnoticed-mutant', file, line, column, detail: detail.join('\n') };
}

function testsThatNoticedNothing(results: MutantResult[]): Problem[] {
  const noticers = new Set(results.flatMap(({ noticedBy }) => (noticedBy ? [leafKey(noticedBy)] : [])));
  const greenRuns = results.flatMap(({ ranBy }) => ranBy).filter((test) => !noticers.has(leafKey(test)));
  return [...groupBy(greenRuns, (test) => [leafKey(test)]).values()].flatMap((runs) =>
    runs.slice(0, 1).map(
      (test): Problem => ({
        kind: 'noticed-nothing',
        ...identityOf(test),
        detail: `It ran ${plural(runs.length, 'mutant')} and stayed green`,
      }),
    ),
  );
}

/** Ignored mutants do not count. The percentage is rounded down, so that only a full score reads as 100. */
export function scoreOf(results: MutantResult[]): { noticed: number; judged: number; percent: number } {
  const noticed = results.filter(({ status }) => status === 'noticed').length;
  const judged = results.filter(({ status }) => status !== 'ignored').length;
  return { noticed, judged, percent: judged === 0 ? 100 : Math.floor((noticed * 10_000) / judged) / 100 };
}

/** Each mutant that survived is an error, unless the score is high enough. */
export function factsOfMutants({ results, notMutated = [], minScore = 100, neverLoaded }: MutationRun): Facts {
  const notes =
    notMutated.length > 0
      ? [`${plural(notMutated.length, 'file')} not mutated: ${firstFew(notMutated, MAX_FILES)}.`]
      : [];
  if (neverLoaded) return { problems: [{ kind: 'not-instrumented', ...neverLoaded }], mutants: [], notMutated, notes };

  const { noticed, judged } = scoreOf(results);
  const isEnough = noticed * 100 >= minScore * judged;
  const survivors = results
    .filter(({ status }) => status === 'unnoticed' || status === 'unreached')
    .map(survivorProblem);
  if (minScore < 100 && judged > 0)
    notes.push(`The score ${isEnough ? 'meets' : 'is below'} the minimum of ${minScore}%.`);
  return {
    problems: [...(isEnough ? [] : survivors), ...testsThatNoticedNothing(results)],
    toleratedProblems: isEnough ? survivors : [],
    mutants: results,
    notMutated,
    notes,
  };
}
