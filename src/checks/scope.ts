import { envStamps } from '../host/env-files.js';
import { repositoryRoot } from '../host/git.js';
import { configPath, locateConfig } from '../host/playwright.js';
import { trackedHashes, untrackedHashes } from '../host/work-tree.js';
import type { Evidence, Run } from '../model/evidence.js';
import type { Inventory } from '../model/inventory.js';
import { selectLane } from '../model/lane-selection.js';
import { laneNamed } from '../model/lanes.js';
import { rebaseRun, rebaser } from '../model/rebase.js';
import type { Rules } from '../model/rules.js';
import { changesSince, hashedFiles } from '../model/staleness.js';
import { openLane, requireProjects } from '../project/lanes.js';
import { openProject, type Project, type ProjectOptions, playwrightIn } from '../project/project.js';
import { isMarkedGenerated, withHashesOf } from '../reporter/replacement.js';
import { diskTree } from '../scope/source-tree.js';
import { hashText } from '../scope/sources.js';
import { loadRules } from '../workspace/listing.js';
import { rejectingComputed, withListed } from './dynamic.js';
import { outdatedByFeatures } from './features.js';
import { outdatedByData } from './ignored-data.js';

/** `runs` are the runs to be judged, whose listings --allow-dynamic prefers. */
export async function inventoryOf(
  project: Project,
  rules: Rules | Promise<Rules>,
  runs: Run[] = [],
  checks = true,
): Promise<Inventory> {
  const { root, config, paths, cache, onProgress } = project;
  // Without a git that can read this checkout, the verdict says what was not compared.
  const tracked = repositoryRoot(config.dir) ? trackedHashes(config.dir) : undefined;
  tracked?.catch(() => {});
  // Loaded only now, while Playwright starts. Until `rules` is awaited, its failure must not count as unhandled.
  Promise.resolve(rules).catch(() => {});
  const { buildInventory } = await import('../scope/inventory.js');
  const inventory = await buildInventory({
    tree: diskTree,
    projectRoot: root,
    configDir: config.dir,
    rules,
    paths,
    env: project.constants,
    cache,
    checks,
    otherConfigs: (file) =>
      loadRules({ ...playwrightIn(project), config: locateConfig(root, file) }).catch(() => undefined),
    onProgress: (done, total) => onProgress?.(`Reading spec files: ${done} of ${total}`),
  });
  const { file, hashes } = rebaser(inventory.configDir);
  const recorded = runs.flatMap((run) => hashedFiles(run).map(file));
  const envFiles = runs.flatMap((run) => Object.keys(run.envFiles ?? {}));
  const complete: Inventory = {
    ...inventory,
    sources: withHashesOf(recorded, inventory.sources, root),
    tracked: await tracked?.then(hashes, () => undefined),
    ...(envFiles.length > 0 && { envFiles: hashes(envStamps(config.dir, envFiles)) }),
  };
  // A data file that tests come from is source whatever its name, also before it is committed.
  const untracked = new Set(runs.flatMap(({ git }) => Object.keys(git?.untracked ?? {}).map(file)));
  const data = Object.keys(inventory.sources).filter((name) => untracked.has(name));
  if (complete.tracked) Object.assign(complete.tracked, await untrackedHashes(root, data));
  const changed = runs.flatMap((run) => [...changesSince(rebaseRun(run, inventory.configDir), complete).keys()]);
  if (changed.length > 0)
    complete.generated = [...new Set(changed)].filter(
      (name) => !Object.hasOwn(inventory.sources, name) && isMarkedGenerated(root, name),
    );
  // Only now, since a signal that ended git must not pass for a checkout that git cannot read.
  project.signal?.throwIfAborted();
  const listed = project.literalOnly ? rejectingComputed(complete) : await withListed(complete, project, runs);
  const outdated = [...outdatedByFeatures(listed, root), ...outdatedByData(listed, runs, root)];
  return { ...listed, unresolved: [...listed.unresolved, ...outdated] };
}

/** The finished runs of this project's config that the reporter recorded, oldest first. */
function recordedRuns({ config }: Project, evidence: Evidence[]): Run[] {
  return evidence
    .filter((item): item is Run => 'rules' in item && item.configFile === config.file)
    .sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt));
}

/** The run's own rules spare this job the run's environment. They hold only while the config is the same. */
function recordedRules({ config }: Project, runs: Run[]): Rules | undefined {
  const hash = config.file && hashText(diskTree.readText(configPath(config)) ?? '');
  const recorded = runs.filter((run) => run.importedFrom || !config.file || run.sources[config.file] === hash);
  const latest = recorded.at(-1)?.rules;
  // Each job of a matrix may have only its own project, and then all of them are owed.
  const projects = new Map(
    [latest, ...recorded.map(({ rules }) => rules)]
      .flatMap((rules) => rules?.projects ?? [])
      .map((project) => [project.id, project]),
  );
  return latest && { ...latest, projects: [...projects.values()] };
}

/** The inventory to judge `evidence` against. */
export function inventoryFor(project: Project, evidence: Evidence[], checks = true): Promise<Inventory> {
  const runs = recordedRuns(project, evidence);
  return inventoryOf(project, recordedRules(project, runs) ?? loadRules(playwrightIn(project)), runs, checks);
}

export interface ScopeOptions extends ProjectOptions {
  /** The only lane to look at. */
  lane?: string;
  /** Whether to list each test's checks, which `reconcile` judges. True by default. */
  checks?: boolean;
}

/**
 * Lists the tests that the source declares. Only the Playwright config is executed, by Playwright.
 * @throws LeafproofError for bad options or settings, or a config that does not load.
 */
export async function extractScope(options: ScopeOptions = {}): Promise<Inventory> {
  const project = await openProject(options);
  if (options.lane === undefined) return inventoryFor(project, [], options.checks ?? true);
  const open = openLane(project, options.lane, laneNamed(project.settings, options.lane));
  const whole = await inventoryFor(open.project, [], options.checks ?? true);
  requireProjects(open, whole.rules);
  return selectLane(whole, open.lane);
}
