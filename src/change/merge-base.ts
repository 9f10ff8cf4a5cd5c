import path from 'node:path';
import { gitRecords } from '../host/git.js';
import { configPath, locateConfig } from '../host/playwright.js';
import { mergeBase, readBesideWorkTree, requireRepository } from '../host/revision.js';
import type { BaselineEntry } from '../model/baseline.js';
import { messageOf } from '../model/errors.js';
import { isScript, relativePath } from '../model/paths.js';
import { type Problem, wholeFile } from '../model/problem.js';
import type { Rules } from '../model/rules.js';
import type { Settings } from '../model/settings.js';
import { type Project, playwrightIn } from '../project/project.js';
import { readSide } from '../scope/inventory.js';
import { revisionTree } from '../scope/revision-tree.js';
import { diskTree, type SourceTree } from '../scope/source-tree.js';
import { createSuiteMemory } from '../scope/suite-memory.js';
import { loadRules } from '../workspace/listing.js';
import { withWorkspace } from '../workspace/workspace.js';
import { problemsAround } from './around.js';
import { type Change, compareSides } from './change.js';
import { configStateIn } from './config-state.js';
import { baselineIn, settingsIn } from './own-files.js';

/** The project as it was at one commit. */
export interface MergeBase {
  top: string;
  commit: string;
  tree: SourceTree;
  settings: Settings;
  baseline: BaselineEntry[];
  /** The files that differ in the work tree, from the project root. */
  differing: string[];
  /** Set for a config that did not exist yet. */
  isEmpty?: boolean;
}

export async function openMergeBase({ root }: Project, since: string): Promise<MergeBase> {
  const top = requireRepository(root);
  const commit = await mergeBase(top, since);
  const [revision, ignored] = await Promise.all([
    readBesideWorkTree(top, commit),
    gitRecords(top, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']),
  ]);
  const tree = revisionTree(
    revision,
    ignored.map((file) => file.replace(/\/$/, '')),
  );
  return {
    top,
    commit,
    tree,
    differing: [...revision.differing].map((file) => relativePath(root, path.join(top, file))),
    settings: await settingsIn(tree, root),
    baseline: await baselineIn(tree, root),
  };
}

function sameConfig(file: string, { tree, differing }: MergeBase): boolean {
  // Such as a list of tests to ignore.
  const dataDiffers = differing.some((each) => !isScript(each) && !each.endsWith('.md'));
  const now = configStateIn(diskTree, file);
  return configStateIn(tree, file).key === now.key && !(dataDiffers && now.readsFiles);
}

/** The base's config may have had another name or extension; then its default one stands for it. */
function configAtBase(project: Project, { tree, settings }: MergeBase): string | undefined {
  const named = configPath(project.config);
  if (project.config.file && tree.kind(named)) return named;
  const fallback = path.resolve(project.root, settings.config ?? '.');
  if (tree.kind(fallback) === 'file') return fallback;
  const inFolder = (folder: string): string[] =>
    tree
      .list(folder)
      .filter(({ name }) => /^playwright\.config\.[cm]?[jt]s$/.test(name))
      .map(({ name }) => path.join(folder, name));
  return [project.config.dir, fallback].flatMap(inFolder)[0];
}

/** The config is code, so it is loaded in a workspace that shows the base. */
function loadRulesAt(commit: string, configFile: string, project: Project): Promise<Rules> {
  return withWorkspace(project, async (workspace) => {
    await workspace.show({ commit });
    const config = locateConfig(workspace.top, workspace.pathOf(configFile));
    return loadRules({ ...playwrightIn(workspace.project), config });
  });
}

/** The base's rules, if they may differ from today's. */
async function olderRules(
  project: Project,
  base: MergeBase,
  configFile: string | undefined,
): Promise<{ rules?: Rules; problem?: Problem }> {
  if (!configFile || (configFile === configPath(project.config) && sameConfig(configFile, base))) return {};
  try {
    return { rules: await loadRulesAt(base.commit, configFile, project) };
  } catch (cause) {
    project.signal?.throwIfAborted();
    const detail = `the merge base's config cannot be compared, since ${messageOf(cause)}`;
    return { problem: { kind: 'loosened', ...wholeFile(relativePath(project.root, configFile)), detail } };
  }
}

/** Compares the work tree with the base, under the project's config and constants. */
export async function changeSince(base: MergeBase, project: Project): Promise<Change> {
  // Neither side is narrowed: a test that moved out of the named paths was not removed.
  const reading = {
    projectRoot: project.root,
    paths: [],
    env: project.constants,
    cache: project.cache,
    memory: createSuiteMemory(),
  };
  const configFile = base.isEmpty ? undefined : configAtBase(project, base);
  const [after, older] = await Promise.all([
    readSide({ ...reading, tree: diskTree, configDir: project.config.dir, rules: loadRules(playwrightIn(project)) }),
    olderRules(project, base, configFile),
  ]);
  const rules = older.rules ?? after.inventory.rules;
  // Read second, so that only the specs that differ are read again.
  const before = await readSide({
    ...reading,
    tree: base.tree,
    configDir: configFile ? path.dirname(configFile) : project.config.dir,
    rules: base.isEmpty ? { ...rules, projects: [] } : rules,
  });
  const change = compareSides(before, after);
  const around = base.isEmpty ? [] : problemsAround(change, base.differing);
  return { ...change, problems: [...(older.problem ? [older.problem] : []), ...around, ...change.problems] };
}
