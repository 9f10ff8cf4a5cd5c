import { LeafproofError, messageOf } from '../../model/errors.js';
import type { Evidence } from '../../model/evidence.js';
import type { Inventory } from '../../model/inventory.js';
import { type OpenLane, openLane, requireProjects } from '../../project/lanes.js';
import type { Project } from '../../project/project.js';
import { type Gaps, gapsOf, type LanePlan, type Narrowing, planLanes } from '../../reconcile/lanes/coverage.js';
import { laneNotes } from '../../reconcile/lanes/notes.js';
import { inventoryFor, projectIdsNamed } from '../judge.js';

export interface Survey {
  plans: LanePlan[];
  /** Those that this check owes. There is at least one. */
  owed: [LanePlan, ...LanePlan[]];
  gaps: Gaps;
  deferred?: number;
  notes: string[];
}

/** Reads the source once for each config and environment, and works out what each lane owes and what none does. */
export async function surveyLanes(
  project: Project,
  lanes: OpenLane[],
  narrowing: Narrowing,
  evidence = new Map<string, Evidence[]>(),
): Promise<Survey> {
  const isOwed = ({ name }: { name: string }): boolean => (narrowing.lane ?? name) === name;
  const notes: string[] = [];
  // A job may lack what another lane's config needs in order to load.
  const ifItLoads = (error: unknown): undefined => {
    if (!(error instanceof LeafproofError)) throw error;
    notes.push(`Tests outside this check may be uncounted: ${messageOf(error).split('\n', 2).join(' ')}`);
  };

  const wholes = new Map<string, Inventory | undefined>();
  for (const { setup, project: own } of lanes) {
    if (wholes.has(setup)) continue;
    const owing = lanes.filter((lane) => lane.setup === setup && isOwed(lane));
    const givers = owing.length > 0 ? owing : lanes.filter((lane) => lane.setup === setup);
    const whole = inventoryFor(own, [...new Set(givers.flatMap(({ name }) => evidence.get(name) ?? []))]);
    wholes.set(setup, await (owing.length > 0 ? whole : whole.catch(ifItLoads)));
  }
  const sources = lanes.flatMap((lane) => {
    const whole = wholes.get(lane.setup);
    if (whole && isOwed(lane)) requireProjects(lane, whole.rules);
    return whole ? [{ name: lane.name, lane: lane.lane, whole }] : [];
  });

  const plain = openLane(project, '', {});
  const isUnread = narrowing.lane === undefined && project.config.file && !wholes.has(plain.setup);
  const usual = isUnread ? await inventoryFor(plain.project, []).catch(ifItLoads) : undefined;

  const plans = planLanes(sources, narrowing.projects);
  const owed = plans.filter(isOwed) as Survey['owed'];
  const projects = [...new Set(owed.flatMap(({ whole }) => whole.rules.projects))];
  projectIdsNamed(narrowing.projects ?? [], { ...owed[0].whole.rules, projects });
  const said = laneNotes(plans, narrowing);
  return { plans, owed, gaps: gapsOf(plans, usual, narrowing), ...said, notes: [...said.notes, ...notes] };
}
