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
import { loadRules } from '../reporter/listing.js';
import { readSide, type Side } from '../scope/inventory.js';
import { revisionTree } from '../scope/revision-tree.js';
import { diskTree, type SourceTree } from '../scope/source-tree.js';
import { withCheckout } from '../workspace/tree/checkout.js';
import { inCopy } from '../workspace/tree/paths.js';
import { configStateIn } from './config-state.js';
import { baselineIn, settingsIn } from './own-files.js';

/** The project as it was at one commit. */
export interface Base {
  top: string;
  commit: string;
  tree: SourceTree;
  settings: Settings;
  baseline: BaselineEntry[];
  /** Whether a file differs that is not code, such as a list of tests to ignore. */
  dataDiffers: boolean;
  /** Set for a config that did not exist yet. */
  isEmpty?: boolean;
}

export async function openBase({ root }: Project, since: string): Promise<Base> {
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
  const dataDiffers = [...revision.differing].some((file) => !isScript(file) && !file.endsWith('.md'));
  return {
    top,
    commit,
    tree,
    dataDiffers,
    settings: await settingsIn(tree, root),
    baseline: await baselineIn(tree, root),
  };
}

function sameConfig(file: string, { tree, dataDiffers }: Base): boolean {
  const now = configStateIn(diskTree, file);
  return configStateIn(tree, file).key === now.key && !(dataDiffers && now.readsFiles);
}

/** The base's config may have had another name or extension; then its default one stands for it. */
function configAtBase(project: Project, { tree, settings }: Base): string | undefined {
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

/** What the base owed. Its config is loaded, from a temporary checkout, only if it is not today's. */
export async function sideAtBase(
  project: Project,
  base: Base,
  now: Promise<Side>,
): Promise<{ side: Side; problems: Problem[] }> {
  const problems: Problem[] = [];
  const { top, commit, tree } = base;
  const today = async (): Promise<Rules> => (await now).inventory.rules;
  const file = base.isEmpty ? undefined : configAtBase(project, base);
  const loadOld = (old: string): Promise<Rules> =>
    withCheckout(top, commit, (folder) => {
      const there = (original: string): string => inCopy({ original: top, copy: folder }, original);
      return loadRules({
        ...playwrightIn(project),
        cwd: there(project.root),
        config: locateConfig(folder, there(old)),
      });
    }).catch((cause) => {
      project.signal?.throwIfAborted();
      const detail = `the merge base's config cannot be compared, since ${messageOf(cause)}`;
      problems.push({ kind: 'loosened', ...wholeFile(relativePath(project.root, old)), detail });
      return today();
    });
  const isToday = !file || (file === configPath(project.config) && sameConfig(file, base));
  // Waits for today's inventory in any case, to reuse its readings.
  const [rules] = await Promise.all([isToday ? today() : loadOld(file), now]);
  const side = await readSide({
    tree,
    projectRoot: project.root,
    configDir: file ? path.dirname(file) : project.config.dir,
    rules: base.isEmpty ? { ...rules, projects: [] } : rules,
    paths: [],
    env: project.constants,
    cache: project.cache,
  });
  return { side, problems };
}
