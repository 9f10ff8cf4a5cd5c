import { distinct } from '../../model/grouping.js';
import type { Inventory } from '../../model/inventory.js';
import { leafKey } from '../../model/leaf.js';
import { atConfig } from '../../model/problem.js';
import type { Verdict } from '../../model/verdict.js';
import { hasLanes, openLanes } from '../../project/lanes.js';
import { openProject, type Project } from '../../project/project.js';
import { mergeProblems } from '../../reconcile/lanes/merge.js';
import { unassigned } from '../../reconcile/rules/passing.js';
import { uncollectedFiles, unlistedTests } from '../../reconcile/rules/source-gaps.js';
import { verdictOf } from '../../reconcile/verdict.js';
import { inventoryFor, policyOf } from '../judge.js';
import { reviewed } from '../review.js';
import type { ScopeOptions } from '../scope.js';
import { type Survey, surveyLanes } from './survey.js';

type Coverage = Pick<Survey, 'gaps' | 'notes' | 'deferred'> & { inventories: [Inventory, ...Inventory[]] };

async function coverageOf(project: Project, lane: string | undefined): Promise<Coverage> {
  if (hasLanes(project)) {
    const { owed, ...survey } = await surveyLanes(project, openLanes(project), { lane });
    return { ...survey, inventories: owed.map(({ inventory }) => inventory) as Coverage['inventories'] };
  }
  const inventory = await inventoryFor(project, []);
  const leaves = inventory.leaves.filter(({ projects }) => projects.length === 0);
  const gaps = { leaves, problems: uncollectedFiles(inventory.uncollected), excluded: inventory.excluded };
  return { inventories: [inventory], gaps, notes: [] };
}

async function scopeVerdict(project: Project, lane: string | undefined): Promise<Verdict> {
  const { inventories, gaps, notes, deferred } = await coverageOf(project, lane);
  const unlisted = mergeProblems(inventories.map(({ unresolved }) => unresolved.map(unlistedTests)));
  const isReported = ({ kind }: { kind: string }): boolean => kind === 'syntax-error' || project.literalOnly;
  const dynamic = [...new Set(unlisted.filter((problem) => !isReported(problem)).map(({ file }) => file))];
  const problems = [...gaps.problems, ...unlisted.filter(isReported), ...gaps.leaves.map(unassigned)];
  const leaves = distinct([...inventories.flatMap((each) => each.leaves), ...gaps.leaves], leafKey);
  const isEmpty = leaves.length + unlisted.length === 0;
  return verdictOf(
    {
      static: true,
      problems,
      ifNothingPassed: isEmpty ? { kind: 'no-tests', ...atConfig(inventories[0]) } : undefined,
      counts: { owed: leaves.length, proven: 0, executions: 0, ...(deferred !== undefined && { deferred }) },
      tests: [],
      excluded: gaps.excluded,
      notes: [
        ...(project.paths.length > 0 ? [`Only tests in ${project.paths.join(', ')} were checked.`] : []),
        ...notes,
        ...(dynamic.length > 0 ? [`Tests that cannot be listed were not checked, in ${dynamic.join(', ')}.`] : []),
      ],
    },
    policyOf(project, {}),
  );
}

/**
 * Fails for a test in no lane or no project, and for a spec that is not collected or does not parse. It runs no test.
 * @throws LeafproofError for bad options or settings, or a config that does not load.
 */
export async function checkScope(options: ScopeOptions = {}): Promise<Verdict> {
  const { lane } = options;
  return reviewed(await openProject(options), { lane }, (project) => scopeVerdict(project, lane));
}
