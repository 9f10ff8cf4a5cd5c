import type { Change, TestName } from '../change/change.js';
import { earlierFindings, isNewlyDynamic } from '../change/earlier-findings.js';
import { compareLanes } from '../change/lanes.js';
import { changeSince, type MergeBase, openMergeBase } from '../change/merge-base.js';
import { configPath } from '../host/playwright.js';
import type { BaselineEntry } from '../model/baseline.js';
import { distinct, groupBy } from '../model/collections.js';
import { titleKey } from '../model/leaf.js';
import { withinAny } from '../model/paths.js';
import type { Problem } from '../model/problem.js';
import { type OpenLane, openLanes } from '../project/lanes.js';
import type { Project } from '../project/project.js';
import type { Facts } from '../reconcile/facts.js';
import { looserBaseline, looserSettings } from '../reconcile/rules/loosening.js';

export interface Review {
  /** The project under the settings and baseline that the change may use. */
  project: Project;
  change: Facts;
}

/** The change as lanes with one config and one set of constants see it. */
interface ChangeInLanes {
  change: Change;
  problems: Problem[];
  baseHad(entry: BaselineEntry): boolean;
}

async function compareInLanes(lanes: OpenLane[], base: MergeBase): Promise<ChangeInLanes> {
  const { lane, project } = lanes[0] as OpenLane;
  const names = lanes.map(({ name }) => name);
  const lanesAtBase = Object.entries(base.settings.lanes ?? {}).filter(([name]) => names.includes(name));
  // A config that a new lane brings has no past. Another config's tests are not its losses.
  const isNewConfig = lane.config && lanesAtBase.length === 0 && !base.tree.kind(configPath(project.config));
  const change = await changeSince(isNewConfig ? { ...base, isEmpty: true } : base, project);
  const { losses, wasInLane } = compareLanes(change, lanesAtBase);
  return { change, problems: [...losses, ...change.problems], baseHad: earlierFindings(change, wasInLane) };
}

/** A problem counts if its test is in the named paths, or was. */
function problemsWithin(paths: string[], { change, problems }: ChangeInLanes): Problem[] {
  const isInPaths = withinAny(paths);
  return problems.filter(({ kind, file, titlePath }) => {
    const origin = titlePath && change.keptAs({ file, titlePath })?.before;
    return kind === 'loosened' || isInPaths(file) || (origin !== undefined && isInPaths(origin.file));
  });
}

function underSettingsOf(base: MergeBase, project: Project): Project {
  const { settings } = project;
  // A lane that the base lacks stays known, so that its job gets a verdict.
  const lanes = settings.lanes && { lanes: { ...settings.lanes, ...base.settings.lanes } };
  const newlyAllowsDynamic = settings.allowDynamic && !base.settings.allowDynamic;
  return {
    ...project,
    settings: { ...base.settings, ...lanes },
    literalOnly: project.literalOnly || base.settings.literalOnly === true,
    allowDynamic: project.allowDynamic && !newlyAllowsDynamic,
  };
}

/** A change cannot approve itself: what it loosens is an error, and does not apply, until it is `approved`. */
export async function reviewChange(project: Project, since: string, approved: boolean): Promise<Review> {
  const base = await openMergeBase(project, since);
  const views: ChangeInLanes[] = [];
  for (const lanes of groupBy(openLanes(project), ({ setup }) => [setup]).values())
    views.push(await compareInLanes(lanes, base));
  const changes = views.map(({ change }) => change);

  const losses = views.flatMap((view) => problemsWithin(project.paths, view));
  const baselineNow = project.waivers.baseline ?? [];
  const baseline = looserBaseline(base.baseline, baselineNow, (entry) => views.some((view) => view.baseHad(entry)));
  const loosened = looserSettings(base.settings, project.settings);
  const isChanged = (test: TestName): boolean =>
    changes.some((change) => change.isNewOrChanged(test)) || changes.every((change) => isNewlyDynamic(test, change));

  const isInPaths = withinAny(project.paths);
  const leaves = changes.flatMap(({ after }) => after.inventory.leaves).filter(({ file }) => isInPaths(file));
  return {
    project: {
      ...(loosened.length > 0 && !approved ? underSettingsOf(base, project) : project),
      waivers: { baseline: approved ? baselineNow : baseline.standing, isChanged },
    },
    change: {
      changeProblems: [...distinct(losses, (problem) => JSON.stringify(problem)), ...loosened, ...baseline.problems],
      counts: { compared: new Set(leaves.map(titleKey)).size },
      notes: [`Compared with ${base.commit.slice(0, 10)}, the merge base with ${since}.`],
    },
  };
}
