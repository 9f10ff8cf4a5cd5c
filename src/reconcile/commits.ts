// Facts that were gathered at several commits of a history.
import { groupBy } from '../model/collections.js';
import { titleKey } from '../model/leaf.js';
import type { Problem } from '../model/problem.js';
import { addFacts, type Facts, mapProblems } from './facts.js';
import type { Policy } from './policy.js';
import { weigh } from './weigh.js';

export function atCommit(commit: string, facts: Facts): Facts {
  return mapProblems(facts, (problem) => ({ ...problem, commit }));
}

/** A test's problem is the same at every commit. Any other is told apart by its words. */
function problemKey({ kind, file, titlePath, commit, cause, detail }: Problem): string {
  return JSON.stringify([kind, file, titlePath ?? [commit, cause, detail]]);
}

/**
 * Adds up `steps`, oldest first. A test is counted once and has its latest row, and its problem is reported where it
 * first appeared. Give `verdictOf` the same policy.
 */
export function addCommits(steps: Facts[], policy: Policy = {}): Facts {
  const weighed = steps.map((step) => weigh(step, policy));
  const errors = weighed.flatMap((step) => step.errors);
  // Errors come first, so that an earlier warning cannot hide one.
  const problems = [...errors, ...weighed.flatMap((step) => step.warnings)];
  const failed = new Set(errors.map(({ file, titlePath = [] }) => titleKey({ file, titlePath })));
  const { tests = [], scaffolds = [], notes = [], counts } = addFacts(...steps);
  const rows = new Map(tests.map((row) => [titleKey(row), row]));
  const proven = [...rows.keys()].filter((key) => !failed.has(key)).length;
  return {
    problems: [...groupBy(problems, (problem) => [problemKey(problem)]).values()].flatMap((same) => same.slice(0, 1)),
    tests: [...rows].map(([key, row]) => ({ ...row, proof: failed.has(key) ? 'not-proven' : 'proven' })),
    scaffolds,
    notes: [...new Set(notes)],
    counts: { owed: rows.size, proven, executions: counts?.executions ?? 0 },
  };
}
