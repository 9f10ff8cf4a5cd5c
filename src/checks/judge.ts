import type { Evidence } from '../model/evidence.js';
import type { Inventory } from '../model/inventory.js';
import { leafKey } from '../model/leaf.js';
import type { Problem } from '../model/problem.js';
import { supportProjects } from '../model/projects.js';
import type { Verdict } from '../model/verdict.js';
import { declaredLane, withoutLanes } from '../project/lanes.js';
import { openProject, type Project, type ProjectOptions } from '../project/project.js';
import { addFacts, type Facts, mapProblems } from '../reconcile/facts.js';
import type { Policy } from '../reconcile/policy.js';
import { factsOf, factsOfSuite } from '../reconcile/reconcile.js';
import { factsOfScope } from '../reconcile/scope-facts.js';
import { verdictOf } from '../reconcile/verdict.js';
import type { TestResults } from '../workspace/run/plan.js';
import { readLanes } from './read-lanes.js';
import type { ScopeOptions } from './scope.js';

export interface JudgeOptions extends ProjectOptions, Pick<Policy, 'only' | 'projects'> {
  /** The only lane that is owed. */
  lane?: string;
}

export type ModeOptions = Pick<Policy, 'mode' | 'active'>;

export function policyOf({ settings, story, waivers }: Project, options: JudgeOptions & ModeOptions): Policy {
  const { mode, active, only, projects } = options;
  const { severity, generated } = settings;
  return { severity, generated, mode, active, only, projects, story, ...waivers };
}

/** Reads the source, and gives the facts of the lane that `options` names, or else of every lane. */
export async function gatherLaneFacts(
  project: Project,
  evidence: Evidence[],
  options: JudgeOptions & ModeOptions,
): Promise<Facts> {
  const lane = declaredLane(project, options.lane);
  const suite = await readLanes(project, evidence, lane);
  return addFacts(factsOfSuite(suite, policyOf(project, options), lane), { notes: suite.notes });
}

/** Judges one run: as the lane that `options` names, or else as the whole config, whatever lanes there are. */
export async function judge(project: Project, evidence: Evidence[], options: JudgeOptions): Promise<Verdict> {
  const facts = await gatherLaneFacts(options.lane === undefined ? withoutLanes(project) : project, evidence, options);
  return verdictOf(facts, policyOf(project, options));
}

/**
 * Keeps only the gaps of `files`, and of the setup and teardown projects. Every test stays, since one that does not run
 * may be what reaches a branch of a shared helper.
 */
export function withGapsOf(files: Set<string>, inventory: Inventory): Inventory {
  const support = supportProjects(inventory.rules);
  const matters = ({ file, projects = [] }: { file: string; projects?: string[] }): boolean =>
    files.has(file) || projects.some((id) => support.has(id));
  const { unresolved, uncollected, excluded } = inventory;
  return {
    ...inventory,
    unresolved: unresolved.filter(matters),
    uncollected: uncollected.filter(matters),
    excluded: excluded.filter(matters),
  };
}

function testKey({ titlePath, ...place }: Problem): string | undefined {
  return titlePath && leafKey({ ...place, titlePath });
}

/** The facts of a `runTests`. Where it knows why a test did not run, that is the test's cause. */
export function factsOfResults(
  project: Project,
  inventory: Inventory,
  { evidence, problems, notes }: TestResults,
  options: JudgeOptions & ModeOptions,
): Facts {
  const byTest = new Map(problems.filter(testKey).map((problem) => [testKey(problem), problem]));
  const ofRun = problems.filter((problem) => !testKey(problem));
  const policy = policyOf(project, { ...options, active: options.active ?? false });
  const facts = mapProblems(factsOf(inventory, evidence, policy), (problem) => {
    const { cause, remedy } = byTest.get(testKey(problem)) ?? {};
    if (cause) return { ...problem, cause, remedy };
    // The failed build already says why no run was recorded.
    return ofRun.length > 0 && problem.kind === 'no-evidence' ? undefined : problem;
  });
  // `only` is a check's own choice of tests, made anew for each of its runs, so the rest do not add up.
  const counts = options.only ? { ...facts.counts, leftOut: undefined, filesLeftOut: undefined } : facts.counts;
  return addFacts({ problems: ofRun, notes }, { ...facts, counts });
}

/**
 * Fails for a test in no lane or no project, and for a spec that is not collected or does not parse. It runs no test.
 * @throws LeafproofError for bad options or settings, or a config that does not load.
 */
export async function checkScope(options: ScopeOptions = {}): Promise<Verdict> {
  const { lane } = options;
  const project = await openProject(options);
  const suite = await readLanes(project, [], lane);
  const facts = factsOfScope(suite, { lane, literalOnly: project.literalOnly });
  return verdictOf(addFacts(facts, { notes: suite.notes }), policyOf(project, {}));
}
