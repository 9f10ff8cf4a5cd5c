// What every range must show, whatever its commits are called.
import { groupBy } from '../../model/collections.js';
import { criterionIdsIn } from '../../model/criterion-id.js';
import type { Leaf } from '../../model/inventory.js';
import { identityOf, titleKey } from '../../model/leaf.js';
import { withinAny } from '../../model/paths.js';
import type { Problem } from '../../model/problem.js';
import { owedProjects } from '../../model/projects.js';
import type { FindingKind, GatedTest } from '../../model/verdict.js';
import type { Project } from '../../project/project.js';
import { addFacts, type Facts, mapProblems } from '../../reconcile/facts.js';
import { traceCriteria } from '../../reconcile/rules/criteria.js';
import { judgeCrossed, missingProof, type TestTrial } from '../../reconcile/rules/crossed.js';
import { factsOfResults, withGapsOf } from '../judge.js';
import { crossTests, type Range } from './cross.js';
import { newUnresolved } from './test-rules.js';
import { touchedTests } from './touched-tests.js';
import { runChosen, trialsIn } from './trials.js';

/** No test can notice these: dot files such as CI's, licences, other runners' tests, and lists of installed packages. */
const NEEDS_NO_TEST = /(^|\/)(\.[^./]|LICEN[CS]E[^/]*$|package\.json$)|\.(test|spec)\.\w+$/;

const LEFT_TO_A_RUN = new Set<FindingKind>(['changed-expectation', 'changed-check']);
const UNSETTLED = 'Check that the test still notices what it did. No run on this range could show that.';

interface RangeOptions {
  user: Project;
  /** Names of the only projects that are owed. */
  projectNames?: string[];
  /** What `diff` finds in the range. */
  review: Promise<Facts>;
  /** What the check of red and green commits found, if there are any. */
  marked?: Facts;
}

function testKeyOf({ file, titlePath = [] }: Problem): string {
  return titleKey({ file, titlePath });
}

async function runAtHead(
  range: Range,
  leaves: Leaf[],
  { user, projectNames }: RangeOptions,
): Promise<{ facts: Facts; trials: (test: Leaf) => TestTrial }> {
  const { commits, head, change, projects } = range;
  if (leaves.length > 0) user.onProgress?.('Running the new tests on the new code');
  const results = await runChosen(commits.workspace, head.commit, head, leaves, projects);
  const trials = trialsIn(results, head);
  if (leaves.length === 0) return { trials, facts: user.story ? traceCriteria(user.story, []) : {} };
  const [owed, added] = [new Set(leaves.map(titleKey)), new Set(change.added.map(titleKey))];
  const only = (test: Pick<Leaf, 'file' | 'titlePath'>): boolean => owed.has(titleKey(test));
  const inventory = withGapsOf(new Set(leaves.map(({ file }) => file)), head.inventory);
  const project = { ...commits.workspace.project, story: user.story };
  const facts = mapProblems(
    factsOfResults(project, inventory, results, { only, projects: projectNames }),
    (problem) => {
      // Only new places that cannot be listed count, and a new test must check something.
      if (problem.kind === 'unresolved' || problem.kind === 'no-tests') return undefined;
      return problem.kind === 'no-assertion' && added.has(testKeyOf(problem))
        ? { ...problem, alwaysError: true }
        : problem;
    },
  );
  return { trials, facts: { ...facts, tests: facts.tests?.filter(only) } };
}

/** The rows of the tests that red commits added. Those have been run already. */
function markedRows(added: Leaf[], { tests = [], problems = [] }: Facts): GatedTest[] {
  const passed = new Set(tests.filter(({ results }) => Object.values(results).includes('passed')).map(titleKey));
  for (const problem of problems) if (problem.alwaysError) passed.delete(testKeyOf(problem));
  return added.map((leaf) => ({
    ...identityOf(leaf),
    oldTestOnNewCode: 'none',
    ...(passed.has(titleKey(leaf))
      ? { meaning: 'proves-change', newTestOnOldCode: 'failed', detail: 'It failed at its red commit.' }
      : { meaning: 'unproven', newTestOnOldCode: 'not-run', detail: 'It has not gone from red to green.' }),
  }));
}

export async function checkWholeRange(
  range: Range,
  options: RangeOptions,
): Promise<{ facts: Facts; rows: GatedTest[] }> {
  const { commits, head, change, projects } = range;
  const { user, marked } = options;
  const [isInPaths, owedIds] = [withinAny(user.paths), owedProjects(head.inventory.rules, [], projects)];
  const isOwed = (leaf: Leaf): boolean =>
    isInPaths(leaf.file) && (leaf.projects.length === 0 || leaf.projects.some((id) => owedIds.has(id)));
  const markedKeys = new Set(marked?.tests?.map(titleKey));
  const all = touchedTests(change).filter(({ test }) => isOwed(test));
  const fromReds = new Set(all.flatMap(({ before, test }) => (!before && markedKeys.has(titleKey(test)) ? test : [])));
  const touched = all.filter(({ test }) => !fromReds.has(test));
  const criteria = new Set(user.story?.criteria.map(({ id }) => id));
  const namesCriterion = (leaf: Leaf): boolean =>
    isOwed(leaf) && criterionIdsIn([...leaf.titlePath, ...leaf.tags].join('\n')).some((id) => criteria.has(id));
  const ofStory = user.story ? head.inventory.leaves.filter(namesCriterion) : [];

  commits.workspace.testCode = new Set(change.files.flatMap(({ file, role }) => (role === 'test' ? file : [])));
  const atHead = await runAtHead(
    range,
    [...new Set([...touched.flatMap(({ after }) => after ?? []), ...ofStory])],
    options,
  );
  const crossed = await crossTests(range, touched, (test) => atHead.trials(test).result === 'passed');

  const { changeProblems: read = [], ...review } = await options.review;
  const alterations = groupBy(read, (problem) => (problem.kind === 'changed-expectation' ? [testKeyOf(problem)] : []));
  const valuesOf = (test: Leaf): string | undefined =>
    alterations
      .get(titleKey(test))
      ?.map(({ detail }) => detail)
      .join('\n') || undefined;
  const judged = crossed.map((test) => judgeCrossed({ ...test, values: valuesOf(test.test) }));
  // What reading could only warn of, a run has now settled.
  const settled = new Set(
    judged.flatMap(({ row, problem }) => (problem || row.oldTestOnNewCode === 'passed' ? titleKey(row) : [])),
  );
  const reported = new Set(marked?.problems?.map((problem) => problem.kind + testKeyOf(problem)));
  const isNews = (problem: Problem): boolean =>
    !reported.has(problem.kind + testKeyOf(problem)) &&
    !(LEFT_TO_A_RUN.has(problem.kind) && settled.has(testKeyOf(problem)));
  const product = change.files.flatMap(({ file, role }) =>
    role === 'product' && !NEEDS_NO_TEST.test(file) ? file : [],
  );
  const changeProblems = [
    ...read
      .filter(isNews)
      .map((problem) => (problem.kind === 'changed-check' ? { ...problem, remedy: UNSETTLED } : problem)),
    ...judged.flatMap(({ problem }) => problem ?? []),
    ...(marked ? [] : missingProof(product, crossed)),
  ];
  const problems = newUnresolved(change).filter((problem) => isInPaths(problem.file) && isNews(problem));
  return {
    facts: addFacts(atHead.facts, review, { problems, changeProblems, paths: user.paths }),
    rows: [...markedRows([...fromReds], marked ?? {}), ...judged.map(({ row }) => row)],
  };
}
