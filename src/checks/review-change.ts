import { type Base, openBase } from '../change/base.js';
import { baseHad, type ComparedSuite, compareWithBase, isNewlyDynamic } from '../change/suites.js';
import { configPath } from '../host/playwright.js';
import { distinct } from '../model/grouping.js';
import { titleKey } from '../model/leaf.js';
import { withinAny } from '../model/paths.js';
import type { Problem } from '../model/problem.js';
import { hasLanes, openLanes } from '../project/lanes.js';
import type { Project } from '../project/project.js';
import { looserBaseline, looserSettings } from '../reconcile/rules/loosening.js';
import { baselineOf } from './baseline.js';

export interface Review {
  /** The project under the settings and baseline that the change may use. */
  ruled: Project;
  problems: Problem[];
  compared: number;
  note: string;
}

/** One comparison for each config and set of constants that today's lanes use. */
async function compareAll(project: Project, base: Base): Promise<ComparedSuite[]> {
  if (!hasLanes(project)) return [await compareWithBase(project, base)];
  const lanes = openLanes(project);
  const suites: ComparedSuite[] = [];
  for (const { setup, lane, project: own } of distinct(lanes, (each) => each.setup)) {
    const names = lanes.filter((each) => each.setup === setup).map(({ name }) => name);
    const atBase = Object.entries(base.settings.lanes ?? {}).filter(([name]) => names.includes(name));
    // A config that a new lane brings has no past. Another config's tests are not its losses.
    const isNewConfig = lane.config && atBase.length === 0 && !base.tree.kind(configPath(own.config));
    suites.push(
      await compareWithBase(own, isNewConfig ? { ...base, isEmpty: true } : base, Object.fromEntries(atBase)),
    );
  }
  return suites;
}

/** A finding counts if the test is in the named paths, or was. */
function counts(
  { file, titlePath, kind }: Problem,
  { origins }: ComparedSuite,
  isInPaths: (file: string) => boolean,
): boolean {
  const origin = titlePath && origins.get(titleKey({ file, titlePath }));
  return kind === 'loosened' || isInPaths(file) || (origin !== undefined && isInPaths(origin.file));
}

/** A change cannot approve itself: what it loosens is an error, and does not apply, until it is `approved`. */
export async function reviewChange(project: Project, since: string, approved: boolean): Promise<Review> {
  const base = await openBase(project, since);
  const suites = await compareAll(project, base);
  const isInPaths = withinAny(project.paths);
  const found = suites.flatMap((suite) => suite.problems.filter((problem) => counts(problem, suite, isInPaths)));
  const today = baselineOf(project);
  const baseline = looserBaseline(base.baseline, today, (entry) => suites.some((suite) => baseHad(entry, suite)));
  const settings = looserSettings(base.settings, project.settings);
  const usesBase = !approved && settings.length > 0;
  const ruled: Project = {
    ...project,
    ...(usesBase && {
      // A lane that the base lacks stays known, so that its job gets a verdict.
      settings: {
        ...base.settings,
        ...(project.settings.lanes && { lanes: { ...project.settings.lanes, ...base.settings.lanes } }),
      },
      literalOnly: project.literalOnly || base.settings.literalOnly === true,
      allowDynamic: project.allowDynamic && !(project.settings.allowDynamic && !base.settings.allowDynamic),
    }),
    waivers: {
      baseline: approved ? today : baseline.standing,
      isChanged: (test) =>
        suites.some(({ changed }) => changed.has(titleKey(test))) ||
        suites.every((suite) => isNewlyDynamic(test, suite)),
    },
  };
  const leaves = suites.flatMap(({ now }) => now.leaves).filter(({ file }) => isInPaths(file));
  return {
    ruled,
    problems: [...distinct(found, (problem) => JSON.stringify(problem)), ...settings, ...baseline.problems],
    compared: new Set(leaves.map(titleKey)).size,
    note: `Compared with ${base.commit.slice(0, 10)}, the merge base with ${since}.`,
  };
}
