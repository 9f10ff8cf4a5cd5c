import path from 'node:path';
import type { Evidence } from '../../model/evidence.js';
import { grepFilters } from '../../model/lanes.js';
import { enclosingPaths, relativePath, toPosix, withinAny } from '../../model/paths.js';
import type { Rules } from '../../model/rules.js';
import { narrowingOf, type OpenLane, openLanes, requireProjects } from '../../project/lanes.js';
import { type Project, playwrightIn } from '../../project/project.js';
import type { Narrowing } from '../../reconcile/lanes/coverage.js';
import { lanePathMatcher, laneProjects } from '../../reconcile/lanes/membership.js';
import { loadRules } from '../../reporter/listing.js';
import { parsePlaywrightArgs, pathFilters } from '../../reporter/playwright-args.js';
import { collect } from '../../scope/collection/collect.js';
import { diskTree } from '../../scope/source-tree.js';
import { record } from '../../workspace/record.js';

/** Playwright knows neither globs nor exceptions, so they become its files. A whole folder stays one short filter. */
function fileFilters({ lane, project: { root, config, paths } }: OpenLane, rules: Rules): string[] {
  const inLane = lanePathMatcher(lane);
  const specs = collect(diskTree, rules, config.dir).specs.map((spec) => relativePath(root, spec));
  const isInPaths = withinAny(paths);
  const isWanted = (file: string): boolean => inLane(file) && isInPaths(file);
  const mixed = new Set(specs.filter((file) => !isWanted(file)).flatMap(enclosingPaths));
  const folders = new Set([...(lane.paths ?? []), ...paths].filter((folder) => !mixed.has(folder)));
  const named = specs.filter(isWanted).map((file) => enclosingPaths(file).find((each) => folders.has(each)) ?? file);
  return pathFilters([...new Set(named)].map((name) => toPosix(path.resolve(root, name)).replace(/^\//, '')));
}

/** Runs the lane that `options` names, or else each lane in turn. A filter in `args` takes the place of the lane's. */
export async function recordLanes(
  project: Project,
  options: Narrowing,
  args: string[],
  output?: NodeJS.WritableStream,
): Promise<Evidence[]> {
  const { lane: only, projects = [] } = narrowingOf(project, options);
  const given = parsePlaywrightArgs(args);
  const lanes = openLanes(project).filter(({ name }) => (only ?? name) === name);
  const rulesBySetup = new Map<string, Rules>();
  const starts: { project: Project; filters: string[] }[] = [];
  for (const open of lanes) {
    const { name, lane, setup } = open;
    const rules = rulesBySetup.get(setup) ?? (await loadRules(playwrightIn(open.project)));
    rulesBySetup.set(setup, rules);
    requireProjects(open, rules);
    const ids = laneProjects({ rules }, lane, projects);
    const hasPaths = Boolean(lane.paths?.length || project.paths.length);
    const files = hasPaths ? fileFilters(open, rules) : [];
    if (ids.length === 0 || (hasPaths && files.length === 0)) continue;
    const names =
      projects.length > 0
        ? rules.projects.filter(({ id }) => ids.includes(id)).map((each) => each.name)
        : (lane.projects ?? []);
    const isWholeLane = given.files.length === 0 && project.paths.length === 0;
    const env = { ...open.project.env, LEAFPROOF_LANE: name, LEAFPROOF_LANE_FILES: isWholeLane ? '1' : '' };
    const filters = [
      ...(given.files.length > 0 ? [] : files),
      ...(given.options.has('--project') ? [] : names.map((each) => `--project=${each}`)),
      ...grepFilters(lane).filter((filter) => !given.options.has(filter.slice(0, filter.indexOf('=')))),
    ];
    starts.push({ project: { ...open.project, env }, filters });
  }

  const evidence: Evidence[] = [];
  for (const start of starts)
    evidence.push(...(await record(start.project, [...start.filters, '--pass-with-no-tests', ...args], output)));
  return evidence;
}
