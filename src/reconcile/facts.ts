import type { Problem } from '../model/problem.js';
import type { Verdict } from '../model/verdict.js';

type Judged = 'version' | 'outcome' | 'failure' | 'counts' | 'findings' | 'accepted';

/** What a check has found so far, before any policy is applied. `verdictOf` turns it into the verdict. */
export interface Facts extends Partial<Omit<Verdict, Judged>> {
  /** Each becomes a finding of its own. */
  problems?: Problem[];
  /** Each test's problems, the worst first. A test gets one finding, but a waived problem must not hide the next. */
  testProblems?: Problem[][];
  /** What a change removed or loosened. An approval accepts these; the baseline does not. */
  changeProblems?: Problem[];
  /** Within an allowance that the user gave. Each is a warning, and counts as waived. */
  toleratedProblems?: Problem[];
  /** Reported if there is no other error, so that waivers cannot make a check that proved nothing pass. */
  ifNothingPassed?: Problem;
  counts?: Partial<Omit<Verdict['counts'], 'waived' | 'excluded'>>;
  /** The only files and folders that were owed. */
  paths?: string[];
}

const LISTS = [
  'problems',
  'testProblems',
  'changeProblems',
  'toleratedProblems',
  'tests',
  'scaffolds',
  'excluded',
  'notes',
] as const;
const COUNTS = [
  'owed',
  'proven',
  'executions',
  'deferred',
  'leftOut',
  'filesLeftOut',
  'compared',
  'assertions',
  'assertionsProven',
  'assertionsNotMeasured',
] as const;

/** Joins the lists and sums the counts. Of any other field, the last that is set counts. */
export function addFacts(...all: Facts[]): Facts {
  const lists = LISTS.filter((name) => all.some((facts) => facts[name])).map((name) => [
    name,
    all.flatMap((facts): unknown[] => facts[name] ?? []),
  ]);
  const counts = COUNTS.filter((name) => all.some((facts) => facts.counts?.[name] !== undefined)).map((name) => [
    name,
    all.reduce((sum, facts) => sum + (facts.counts?.[name] ?? 0), 0),
  ]);
  const fields = all.flatMap(Object.entries).filter(([, value]) => value !== undefined);
  return { ...Object.fromEntries([...fields, ...lists]), counts: Object.fromEntries(counts) };
}

/** Rewrites each problem. `undefined` drops it. */
export function mapProblems(facts: Facts, rewrite: (problem: Problem) => Problem | undefined): Facts {
  const rewriteAll = (problems: Problem[] = []): Problem[] => problems.flatMap((problem) => rewrite(problem) ?? []);
  return {
    ...facts,
    problems: rewriteAll(facts.problems),
    testProblems: facts.testProblems?.map(rewriteAll),
    changeProblems: rewriteAll(facts.changeProblems),
    ifNothingPassed: facts.ifNothingPassed && rewrite(facts.ifNothingPassed),
  };
}
