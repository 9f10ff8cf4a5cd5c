import type { Inventory } from '../model/inventory.js';
import { leafKey } from '../model/leaf.js';
import type { Problem } from '../model/problem.js';
import type { Project } from '../project/project.js';
import { addFacts, type Facts, mapProblems } from '../reconcile/facts.js';
import type { TestResults } from '../workspace/run-tests.js';
import { gatherFacts, type JudgeOptions, type ModeOptions } from './judge.js';

function testKey({ titlePath, ...place }: Problem): string | undefined {
  return titlePath && leafKey({ ...place, titlePath });
}

/** The facts of a `runTests`. Where it knows why a test did not run, that is the test's cause. */
export async function factsOfResults(
  project: Project,
  inventory: Inventory,
  { evidence, problems, notes }: TestResults,
  options: JudgeOptions & ModeOptions,
): Promise<Facts> {
  const byTest = new Map(problems.filter(testKey).map((problem) => [testKey(problem), problem]));
  const ofRun = problems.filter((problem) => !testKey(problem));
  const facts = mapProblems(await gatherFacts(project, inventory, evidence, options), (problem) => {
    const { cause, remedy } = byTest.get(testKey(problem)) ?? {};
    if (cause) return { ...problem, cause, remedy };
    // The failed build already says why no run was recorded.
    return ofRun.length > 0 && problem.kind === 'no-evidence' ? undefined : problem;
  });
  return addFacts({ problems: ofRun, notes }, facts);
}
