import path from 'node:path';
import { LeafproofError } from '../model/errors.js';
import type { Evidence } from '../model/evidence.js';
import { pathFilters } from '../model/filters.js';
import type { Leaf } from '../model/inventory.js';
import { lanePathMatcher, laneProjects, selectLane } from '../model/lane-selection.js';
import { grepFilters } from '../model/lanes.js';
import { leafKey } from '../model/leaf.js';
import { enclosingPaths, relativePath, toPosix, withinAny } from '../model/paths.js';
import type { Rules } from '../model/rules.js';
import type { Verdict } from '../model/verdict.js';
import { declaredLane, type OpenLane, openLanes, requireProjects } from '../project/lanes.js';
import { openProject, type Project, playwrightIn } from '../project/project.js';
import { addFacts, type Facts, mapProblems } from '../reconcile/facts.js';
import { parsePlaywrightArgs } from '../reporter/playwright-args.js';
import { markUnstarted } from '../reporter/unrecorded.js';
import { collect } from '../scope/collection/collect.js';
import { diskTree } from '../scope/source-tree.js';
import { loadRules } from '../workspace/listing.js';
import { record } from '../workspace/record.js';
import { gatherLaneFacts, type JudgeOptions } from './judge.js';
import type { NamedPlace, NarrowingOptions, TestFilters } from './narrowing.js';
import { readLanes } from './read-lanes.js';
import { type ReviewOptions, reviewed } from './review.js';

function filtersOfPaths(root: string, names: string[]): string[] {
  return pathFilters([...new Set(names)].map((name) => toPosix(path.resolve(root, name)).replace(/^\//, '')));
}

/** Playwright knows neither globs nor exceptions, so they become its files. A whole folder stays one short filter. */
function fileFilters({ lane, project: { root, config, paths } }: OpenLane, rules: Rules): string[] {
  const inLane = lanePathMatcher(lane);
  const specs = collect(diskTree, rules, config.dir).specs.map((spec) => relativePath(root, spec));
  const isInPaths = withinAny(paths);
  const isWanted = (file: string): boolean => inLane(file) && isInPaths(file);
  const mixed = new Set(specs.filter((file) => !isWanted(file)).flatMap(enclosingPaths));
  const folders = new Set([...(lane.paths ?? []), ...paths].filter((folder) => !mixed.has(folder)));
  const named = specs.filter(isWanted).map((file) => enclosingPaths(file).find((each) => folders.has(each)) ?? file);
  return filtersOfPaths(root, named);
}

/** The environment and the filters that make Playwright run one lane. */
interface LaneStart {
  project: Project;
  files: string[];
  projects: string[];
  flags: string[];
}

/** A suite without lanes starts at once, without loading its config first. */
function wholeSuiteStart({ project }: OpenLane, projects: string[]): LaneStart {
  const hasPathOutside = project.paths.some((each) => /^\.\.?($|\/)/.test(each));
  return { project, files: hasPathOutside ? [] : pathFilters(project.paths), projects, flags: [] };
}

/** `undefined` if the lane has nothing to run in the named paths and projects. */
function namedLaneStart(open: OpenLane, rules: Rules, named: string[], hasOwnFiles: boolean): LaneStart | undefined {
  const { name, lane, project } = open;
  requireProjects(open, rules);
  const ids = laneProjects(rules, lane, named);
  const hasPaths = Boolean(lane.paths?.length || project.paths.length);
  const files = hasPaths ? fileFilters(open, rules) : [];
  if (ids.length === 0 || (hasPaths && files.length === 0)) return undefined;
  const namesOfIds = rules.projects.filter(({ id }) => ids.includes(id)).map((each) => each.name);
  const isWholeLane = !hasOwnFiles && project.paths.length === 0;
  const env = { ...project.env, LEAFPROOF_LANE: name, LEAFPROOF_LANE_FILES: isWholeLane ? '1' : '' };
  return {
    project: { ...project, env },
    files,
    projects: named.length > 0 ? namesOfIds : (lane.projects ?? []),
    flags: [...grepFilters(lane), '--pass-with-no-tests'],
  };
}

/** Playwright joins filters of one sort with "or", so one of the user's takes the place of ours. */
function argumentsOf({ files, projects, flags }: LaneStart, args: string[]): string[] {
  const given = parsePlaywrightArgs(args);
  const options = [...projects.map((name) => `--project=${name}`), ...flags];
  const isGiven = (option: string): boolean => given.options.has(option.replace(/=.*/s, ''));
  return [...(given.files.length > 0 ? [] : files), ...options.filter((option) => !isGiven(option)), ...args];
}

/** The run records these filters as the user's, so that it never passes for a run of the whole lane. */
function narrowed(start: LaneStart | undefined, chosen?: TestFilters): LaneStart | undefined {
  if (!start || !chosen?.files.length) return undefined;
  const { project, projects, flags } = start;
  return {
    project: { ...project, env: { ...(project.env ?? process.env), LEAFPROOF_LANE_FILES: '' } },
    files: filtersOfPaths(project.root, chosen.files),
    projects,
    flags: [...flags.filter((each) => !each.startsWith('--grep=')), chosen.flag, '--pass-with-no-tests'],
  };
}

/** Runs the lane that `options` names, or else each lane in turn. `chosen` holds the filters of each. */
async function recordLanes(
  project: Project,
  options: RunOptions,
  chosen?: Map<string, TestFilters>,
): Promise<Evidence[]> {
  const { projects = [], playwrightArgs: args = [], output } = options;
  const only = declaredLane(project, options.lane);
  const hasOwnFiles = parsePlaywrightArgs(args).files.length > 0;
  const rulesBySetup = new Map<string, Rules>();
  const startOf = async (open: OpenLane): Promise<LaneStart | undefined> => {
    if (!open.name) return wholeSuiteStart(open, projects);
    const rules = rulesBySetup.get(open.setup) ?? (await loadRules(playwrightIn(open.project)));
    rulesBySetup.set(open.setup, rules);
    return namedLaneStart(open, rules, projects, hasOwnFiles);
  };

  // Every lane is checked before the first one runs.
  const starts: (LaneStart | undefined)[] = [];
  for (const open of openLanes(project).filter(({ name }) => only === undefined || name === only)) {
    const start = await startOf(open);
    starts.push(chosen ? narrowed(start, chosen.get(open.name)) : start);
  }
  const evidence: Evidence[] = [];
  for (const start of starts)
    if (start) evidence.push(...(await record(start.project, argumentsOf(start, args), output)));
  return evidence;
}

/** Runs and owes only the tests that `file:line`, `grep` and `onlyChanged` choose. */
async function runChosen(project: Project, places: NamedPlace[], options: RunOptions): Promise<Facts> {
  const choice = (await import('./narrowing.js')).chooseTests(project, places, options);
  const named = declaredLane(project, options.lane);
  const lanes = (await readLanes(project, [], named)).lanes
    .filter(({ name }) => named === undefined || name === named)
    .map(({ name, lane, whole }) => ({ name, lane, inventory: name ? selectLane(whole, lane) : whole }));
  const leaves = lanes.flatMap(({ inventory }) => inventory.leaves);
  choice.requireLines(leaves);
  const filters = new Map(lanes.map(({ name, lane, inventory }) => [name, choice.filtersFor(inventory, lane.grep)]));
  if ([...filters.values()].every(({ files }) => files.length === 0)) {
    if (!options.onlyChanged) throw new LeafproofError('usage', `No test matches --grep ${options.grep}.`);
    return { static: true, notes: ['No test was run or owed: none is new, or has changed code or helpers.'] };
  }
  const keys = new Set([...filters.values()].flatMap(({ chosen }) => chosen.map(leafKey)));
  // A test that only its result shows was picked by Playwright.
  const known = new Set(leaves.map(leafKey));
  const only = (leaf: Leaf): boolean =>
    (keys.has(leafKey(leaf)) || !known.has(leafKey(leaf))) && (options.only?.(leaf) ?? true);
  const facts = await gatherLaneFacts(project, await recordLanes(project, options, filters), { ...options, only });
  // An unresolved file that holds no chosen test was left out on purpose.
  const excused = mapProblems(facts, (problem) =>
    problem.kind === 'unresolved' && !options.playwrightArgs?.length
      ? { ...problem, alwaysError: undefined, cause: undefined }
      : problem,
  );
  return addFacts(excused, { notes: [choice.note] });
}

function placeOf(named: string): NamedPlace {
  const [, file = named, line] = /^(.+?):(\d+)(?::\d+)?$/.exec(named) ?? [];
  return { file, line: line === undefined ? undefined : Number(line) };
}

export interface RunOptions extends JudgeOptions, NarrowingOptions, Omit<ReviewOptions, 'updateBaseline'> {
  /** More arguments for `playwright test`. Its filters never narrow what is owed. */
  playwrightArgs?: string[];
  /** Where Playwright's own output goes. Default: nowhere. */
  output?: NodeJS.WritableStream;
}

/**
 * Runs Playwright with the reporter added, and judges that run alone. The config needs no change.
 * With lanes, it runs the one that is named, or else each in turn.
 * @throws LeafproofError for bad options, settings or Playwright arguments, or a config that does not load.
 */
export async function run(options: RunOptions = {}): Promise<Verdict> {
  const givenConfig = parsePlaywrightArgs(options.playwrightArgs ?? []).options.get('--config')?.[0];
  if (givenConfig && options.config) throw new LeafproofError('usage', 'Name the config once, with --config.');
  if (options.onlyChanged && options.since === undefined)
    throw new LeafproofError('usage', '--only-changed needs --since.');
  const places = (options.paths ?? []).map(placeOf);
  const paths = places.map(({ file }) => file);
  const project = await openProject({ ...options, paths, config: options.config ?? givenConfig });
  const isChoice = options.grep !== undefined || options.onlyChanged || places.some(({ line }) => line !== undefined);
  // With `only` set, no baseline entry of a test that was left out is taken for stale.
  return reviewed(project, isChoice ? { ...options, only: options.only ?? (() => true) } : options, async (trusted) => {
    if (isChoice) return runChosen(trusted, places, options);
    return gatherLaneFacts(trusted, await recordLanes(trusted, options), options);
  }).catch((error) => {
    if (error instanceof LeafproofError && error.code === 'config') markUnstarted(project.config, options.lane);
    throw error;
  });
}
