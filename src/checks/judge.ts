import type { Evidence } from '../model/evidence.js';
import type { Inventory } from '../model/inventory.js';
import type { Verdict } from '../model/verdict.js';
import { narrowingOf, withoutLanes } from '../project/lanes.js';
import type { Project, ProjectOptions } from '../project/project.js';
import { addFacts, type Facts } from '../reconcile/facts.js';
import type { Policy } from '../reconcile/policy.js';
import { factsOf, factsOfSuite } from '../reconcile/reconcile.js';
import { verdictOf } from '../reconcile/verdict.js';
import { withConfirmedAssertions } from './confirmed-assertions.js';
import { readLanes } from './lanes/read-lanes.js';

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

/** The facts of a run that leafproof made of tests that it chose from `inventory`. */
export async function gatherFacts(
  project: Project,
  inventory: Inventory,
  evidence: Evidence[],
  options: JudgeOptions & ModeOptions,
): Promise<Facts> {
  const confirmed = options.mode === 'red' ? await withConfirmedAssertions(evidence, project) : evidence;
  return factsOf(inventory, confirmed, policyOf(project, { ...options, active: options.active ?? false }));
}

/** Reads the source, and gives the facts of the lane that `options` names, or else of every lane. */
export async function gatherLaneFacts(
  project: Project,
  evidence: Evidence[],
  options: JudgeOptions & ModeOptions,
): Promise<Facts> {
  const { lane } = narrowingOf(project, options);
  const suite = await readLanes(project, evidence, lane);
  return addFacts(factsOfSuite(suite, policyOf(project, options), lane), { notes: suite.notes });
}

/** Judges one run: as the lane that `options` names, or else as the whole config, whatever lanes there are. */
export async function judge(project: Project, evidence: Evidence[], options: JudgeOptions): Promise<Verdict> {
  const facts = await gatherLaneFacts(options.lane === undefined ? withoutLanes(project) : project, evidence, options);
  return verdictOf(facts, policyOf(project, options));
}
