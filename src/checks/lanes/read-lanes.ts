import { repositoryRoot } from '../../host/git.js';
import { LeafproofError, messageOf } from '../../model/errors.js';
import type { Evidence } from '../../model/evidence.js';
import { groupBy } from '../../model/grouping.js';
import type { Inventory } from '../../model/inventory.js';
import { type OpenLane, openLane, openLanes, requireProjects } from '../../project/lanes.js';
import type { Project } from '../../project/project.js';
import type { LaneSource, SuiteSource } from '../../reconcile/lanes/plan.js';
import { inventoryFor } from '../scope.js';
import { assignEvidence } from './assign.js';

/** Gives each lane its evidence and its source, which is read once for each config and environment. */
export async function readLanes(
  project: Project,
  evidence: Evidence[],
  onlyLane?: string,
): Promise<SuiteSource & { notes: string[] }> {
  const lanes = openLanes(project);
  const { byLane, unused } = assignEvidence(lanes, evidence);
  const evidenceOf = ({ name }: OpenLane): Evidence[] => byLane.get(name) ?? [];
  const isOwed = ({ name }: OpenLane): boolean => onlyLane === undefined || name === onlyLane;
  const notes: string[] = [];
  // A job may lack what another lane's config needs in order to load.
  const noteFailure = (error: unknown): undefined => {
    if (!(error instanceof LeafproofError)) throw error;
    notes.push(`Tests outside this check may be uncounted: ${messageOf(error).split('\n', 2).join(' ')}`);
  };

  const bySetup = groupBy(lanes, ({ setup }) => [setup]);
  const wholes = new Map<string, Inventory | undefined>();
  for (const lane of lanes) {
    if (wholes.has(lane.setup)) continue;
    const sharing = bySetup.get(lane.setup) ?? [];
    const owed = sharing.filter(isOwed);
    const runs = new Set((owed.length > 0 ? owed : sharing).flatMap(evidenceOf));
    const reading = inventoryFor(lane.project, [...runs]);
    wholes.set(lane.setup, await (owed.length > 0 ? reading : reading.catch(noteFailure)));
  }
  const sources = lanes.flatMap((open): LaneSource[] => {
    const whole = wholes.get(open.setup);
    if (!whole) return [];
    if (isOwed(open)) requireProjects(open, whole.rules);
    const isInRepository = Boolean(repositoryRoot(open.project.config.dir));
    return [{ name: open.name, lane: open.lane, whole, evidence: evidenceOf(open), isInRepository }];
  });

  const plain = openLane(project, '', {});
  const isUnread = onlyLane === undefined && project.config.file && !wholes.has(plain.setup);
  const defaultInventory = isUnread ? await inventoryFor(plain.project, []).catch(noteFailure) : undefined;
  return { lanes: sources, defaultInventory, notes: [...notes, ...unused] };
}
