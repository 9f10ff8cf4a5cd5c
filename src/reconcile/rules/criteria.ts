import { criterionIdsIn } from '../../model/criterion-id.js';
import { identityOf } from '../../model/leaf.js';
import type { Problem } from '../../model/problem.js';
import type { Story, TracedCriterion } from '../../model/verdict.js';
import type { Judgement } from './passing.js';

/** Traces each criterion to the tests that name its id, in a title, a describe or a tag. */
export function traceCriteria(
  story: Story,
  judgements: Judgement[],
): { criteria: TracedCriterion[]; problems: Problem[] } {
  const traced = new Map(
    story.criteria.map((criterion): [string, TracedCriterion] => [criterion.id, { ...criterion, tests: [] }]),
  );
  const problems: Problem[] = [];
  for (const { leaf, passed } of judgements) {
    const ids = criterionIdsIn([...leaf.titlePath, ...leaf.tags].join('\n'));
    for (const id of ids) traced.get(id)?.tests.push({ ...identityOf(leaf), proven: passed });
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
    const cause = tests.length === 0 ? 'no test names its id' : 'none of its tests is proven';
    problems.push({ kind: 'uncovered-criterion', file: story.file, line, column: 1, cause, detail: `${id}: ${text}` });
  }
  return { criteria: [...traced.values()], problems };
}
