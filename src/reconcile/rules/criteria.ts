import { criterionIdsIn } from '../../model/criterion-id.js';
import { identityOf } from '../../model/leaf.js';
import type { Problem } from '../../model/problem.js';
import type { Story, TracedCriterion } from '../../model/verdict.js';
import type { Judgement } from './passing.js';

const UNPROVEN_TESTS = {
  cause: 'none of its tests is proven',
  remedy: 'Get one of its tests proven in every project that runs it.',
};

/** Traces each criterion to the tests that name its id, in a title, a describe or a tag. */
export function traceCriteria(
  story: Story,
  judgements: Judgement[],
): { criteria: TracedCriterion[]; problems: Problem[] } {
  const traced = new Map(
    story.criteria.map((criterion): [string, TracedCriterion] => [criterion.id, { ...criterion, tests: [] }]),
  );
  const problems: Problem[] = [];
  for (const { leaf, proven } of judgements) {
    const ids = criterionIdsIn([...leaf.titlePath, ...leaf.tags].join('\n'));
    for (const id of ids) traced.get(id)?.tests.push({ ...identityOf(leaf), proven });
    const unknown = ids.filter((id) => !traced.has(id));
    if (unknown.length > 0)
      problems.push({
        kind: 'unknown-criterion',
        ...identityOf(leaf),
        detail: `${story.file} has no ${unknown.join(', ')}.`,
      });
  }
  for (const { id, text, line, tests } of traced.values()) {
    if (tests.some(({ proven }) => proven)) continue;
    const why = tests.length === 0 ? { cause: 'no test names its id' } : UNPROVEN_TESTS;
    problems.push({ kind: 'uncovered-criterion', file: story.file, line, column: 1, ...why, detail: `${id}: ${text}` });
  }
  return { criteria: [...traced.values()], problems };
}
