import path from 'node:path';
import { repositoryRoot } from '../host/git.js';
import { configPath } from '../host/playwright.js';
import { groupBy } from '../model/collections.js';
import { LeafproofError, messageOf } from '../model/errors.js';
import type { Evidence, Run, UnfinishedRun } from '../model/evidence.js';
import type { Inventory } from '../model/inventory.js';
import { relativePath } from '../model/paths.js';
import { type OpenLane, openLane, openLanes, requireProjects } from '../project/lanes.js';
import type { Project } from '../project/project.js';
import type { LaneSource, SuiteSource } from '../reconcile/lanes/plan.js';
import { definitionOf, envDigests } from '../reporter/job.js';
import { inventoryFor } from './scope.js';

function hasConfigOf({ project }: OpenLane, { configFile, job }: Run | UnfinishedRun): boolean {
  const folder = relativePath(project.root, project.config.dir);
  return configFile === project.config.file && (job?.configDir ?? folder) === folder;
}

function hadEnvOf({ lane }: OpenLane, { job }: Run | UnfinishedRun): boolean {
  return envDigests(lane).every((digest) => job?.env.includes(digest));
}

/** The lane that a run names, or else every lane that it could be a run of. Either way it must have the lane's set-up. */
function lanesOf(run: Run | UnfinishedRun, lanes: OpenLane[]): OpenLane[] {
  // The lane of a suite without lanes takes every run, so that one of another config becomes a finding.
  if (lanes.every(({ name }) => !name)) return lanes;
  const fitting = lanes.filter((lane) => hasConfigOf(lane, run) && hadEnvOf(lane, run));
  const named = lanes.find(({ name }) => name === run.job?.lane);
  if (named) return fitting.filter((lane) => lane === named);
  // A run with another lane's variables as well was not made without them, as this lane's source is read.
  const setsMore = ({ lane: more }: OpenLane, { lane: fewer }: OpenLane): boolean =>
    envDigests(more).length > envDigests(fewer).length &&
    envDigests(fewer).every((digest) => envDigests(more).includes(digest));
  return fitting.filter((lane) => !fitting.some((other) => setsMore(other, lane)));
}

/** A run leaves its lane's own filters out of its selection. If the lane has changed since, they were filters after all. */
function asSeenBy({ name, lane }: OpenLane, run: Run | UnfinishedRun): Run | UnfinishedRun {
  const { job } = run;
  const isRedefined = name && job?.definition && job.definition !== definitionOf(lane);
  if (run.status === 'unfinished' || !isRedefined) return run;
  const filters = [...run.selection.filters, `--lane=${job.lane ?? name} as it was defined then`];
  return { ...run, selection: { ...run.selection, filters } };
}

export interface LaneEvidence {
  byLane: Map<string, Evidence[]>;
  /** Why each of the runs that count for no lane does not. */
  unused: string[];
}

function whyUnused(run: Run | UnfinishedRun, lanes: OpenLane[]): string {
  const used = path.posix.join(run.job?.configDir ?? '', run.configFile ?? '');
  const named = lanes.find(({ name }) => name === run.job?.lane);
  if (!named) return `A run of ${used} counts for no lane: it lacks the config or the env of each.`;
  const { project, lane, name } = named;
  const lacked = hasConfigOf(named, run)
    ? `env (${Object.keys(lane.env ?? {}).join(', ')})`
    : `config (${relativePath(project.root, configPath(project.config))})`;
  return `A run named the lane "${name}" without having its ${lacked}, and does not count.`;
}

/** Gives each lane the evidence that may prove it. A file that cannot be read may have been any lane's. */
export function assignEvidence(lanes: OpenLane[], evidence: Evidence[]): LaneEvidence {
  const byLane = new Map(lanes.map(({ name }): [string, Evidence[]] => [name, []]));
  const unused = new Set<string>();
  for (const item of evidence) {
    if (item.status === 'unreadable') {
      for (const own of byLane.values()) own.push(item);
      continue;
    }
    const owners = lanesOf(item, lanes);
    for (const lane of owners) byLane.get(lane.name)?.push(asSeenBy(lane, item));
    if (owners.length === 0) unused.add(whyUnused(item, lanes));
  }
  return { byLane, unused: [...unused] };
}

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
