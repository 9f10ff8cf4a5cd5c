import { distinct } from '../model/collections.js';
import { leafKey } from '../model/leaf.js';
import { atConfig, type Problem } from '../model/problem.js';
import { flawProblems } from './assertions/problems.js';
import { CheckIndex } from './assertions/sites.js';
import { addFacts, type Facts } from './facts.js';
import { gapsOf } from './lanes/gaps.js';
import { mergeProblems } from './lanes/merge.js';
import { owedLanes, planLanes, type SuiteSource } from './lanes/plan.js';
import { laneNotes } from './notes.js';
import { unassigned } from './rules/passing.js';
import { unlistedTests } from './rules/source-gaps.js';

/** What the source alone shows that nothing would run. With `literalOnly`, tests that cannot be listed are problems. */
export function factsOfScope(
  suite: SuiteSource,
  { lane, literalOnly }: { lane?: string; literalOnly?: boolean } = {},
): Facts {
  const plans = planLanes(suite.lanes);
  const owed = owedLanes(plans, { lane });
  const gaps = gapsOf(plans, suite.defaultInventory, { lane });
  const selected = owed.flatMap(({ inventory }) => inventory.leaves);
  const idle = [...selected.filter(({ projects }) => projects.length === 0), ...gaps.leaves];
  const leaves = distinct([...selected, ...gaps.leaves], leafKey);

  const unlisted = mergeProblems(owed.map(({ inventory }) => inventory.unresolved.map(unlistedTests)));
  const isReported = ({ kind }: Problem): boolean => kind === 'syntax-error' || literalOnly === true;
  const unchecked = [...new Set(unlisted.filter((problem) => !isReported(problem)).map(({ file }) => file))];
  const isEmpty = leaves.length + unlisted.length === 0;
  const index = new CheckIndex(owed.map(({ whole }) => whole));
  const flaws = leaves.flatMap((leaf) => flawProblems(leaf, index.checksOf(leaf)));

  return addFacts(laneNotes(plans, { lane }), {
    static: true,
    problems: [...gaps.problems, ...unlisted.filter(isReported), ...idle.map(unassigned), ...flaws],
    ifNothingPassed: isEmpty ? { kind: 'no-tests', ...atConfig(owed[0].whole) } : undefined,
    counts: { owed: leaves.length },
    excluded: gaps.excluded,
    paths: owed[0].whole.paths,
    notes: unchecked.length > 0 ? [`Tests that cannot be listed were not checked, in ${unchecked.join(', ')}.`] : [],
  });
}
