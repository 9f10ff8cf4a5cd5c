import type { JsonReport, JsonSpec, JsonSuite, JsonTest } from './json-schema.js';

/** One test in one project and repetition. From 1.65 they share a spec; before, each usually has its own. */
export interface JsonEntry {
  /** The spec file, from the report's rootDir. */
  file: string;
  titlePath: string[];
  spec: JsonSpec;
  test: JsonTest;
}

function entriesIn({ specs, suites = [] }: JsonSuite, file: string, groups: string[]): JsonEntry[] {
  return [
    ...specs.flatMap((spec) => spec.tests.map((test) => ({ file, titlePath: [...groups, spec.title], spec, test }))),
    // An anonymous describe is no part of a title path.
    ...suites.flatMap((suite) => entriesIn(suite, file, suite.title ? [...groups, suite.title] : groups)),
  ];
}

/** The status that Playwright gives a test with these results. */
function outcomeOf({ results, expectedStatus }: JsonTest): JsonTest['status'] {
  const ended = results.filter(({ status }) => status !== 'interrupted' && status !== 'skipped');
  if (ended.length === 0) return 'skipped';
  if (ended.every(({ status }) => status === expectedStatus)) return 'expected';
  return results.some(({ status }) => status === expectedStatus) ? 'flaky' : 'unexpected';
}

/** Every result in the report. Throws if the report contradicts itself. */
export function entriesOf({ suites, stats }: JsonReport): JsonEntry[] {
  // A file suite's own `file` can name a helper module; its title always names the spec.
  const entries = suites.flatMap((suite) => entriesIn(suite, suite.title, []));
  for (const { test, spec } of entries) {
    if (test.status !== outcomeOf(test))
      throw new Error(`it calls "${spec.title}" ${test.status}, but its results are ${outcomeOf(test)}`);
    if (test.results.some(({ retry }, index) => retry !== undefined && retry > index))
      throw new Error(`it lacks an earlier attempt of "${spec.title}"`);
  }
  for (const outcome of ['expected', 'unexpected', 'flaky', 'skipped'] as const) {
    const count = entries.filter(({ test }) => test.status === outcome).length;
    if (count !== stats[outcome])
      throw new Error(`its stats count ${stats[outcome]} ${outcome} tests, but its results hold ${count}`);
  }
  return entries;
}
