// A project's commits: the suite at each, and what changed between two.
import path from 'node:path';
import type { Change } from '../../change/change.js';
import { configStateIn } from '../../change/config-state.js';
import { settingsIn } from '../../change/own-files.js';
import { configPath } from '../../host/playwright.js';
import { type Revision, requireRepository, resolveCommit, revisionReader } from '../../host/revision.js';
import { memoize } from '../../model/collections.js';
import { relativePath } from '../../model/paths.js';
import type { Rules } from '../../model/rules.js';
import { type Project, playwrightIn } from '../../project/project.js';
import { readSide, type Side } from '../../scope/inventory.js';
import { revisionTree } from '../../scope/revision-tree.js';
import type { SourceTree } from '../../scope/source-tree.js';
import { createSuiteMemory } from '../../scope/suite-memory.js';
import { loadRules } from '../../workspace/listing.js';
import { commitWorkTree } from '../../workspace/own-commits.js';
import { type Workspace, withWorkspace } from '../../workspace/workspace.js';

/** The suite at one commit, at the paths that it has in the work tree. */
export interface SuiteAtCommit extends Side {
  commit: string;
  revision: Revision;
}

/** Reads each commit, and compares each pair, once. It has one workspace, so await each call before the next. */
export interface Commits {
  project: Project;
  workspace: Workspace;
  at(ref: string): Promise<SuiteAtCommit>;
  /** The work tree, whose last commit is `head`. With uncommitted work it is a commit that only the workspace has. */
  workTree(head: string): Promise<SuiteAtCommit>;
  parentOf(ref: string): Promise<SuiteAtCommit>;
  /** A change of the product alone alters no test. */
  changeBetween(before: SuiteAtCommit, after: SuiteAtCommit): Promise<Change>;
}

export function short(commit: string): string {
  return commit.slice(0, 7);
}

export async function showCommit(workspace: Workspace, commit: string): Promise<void> {
  if (workspace.version.commit !== commit || workspace.isUsed) await workspace.show({ commit });
}

/** The files and submodules that differ, by path from the project root. */
export function differingFiles(before: SuiteAtCommit, after: SuiteAtCommit): string[] {
  const [old, now] = [before.revision.entries, after.revision.entries];
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((name) => old.get(name)?.object !== now.get(name)?.object)
    .map((name) => relativePath(after.projectRoot, path.join(after.revision.top, name)));
}

/** Commits with the same key have the same rules, which spares starting Playwright. */
function configKey({ config }: Project, tree: SourceTree, commit: string): string {
  const file = configPath(config);
  if (tree.kind(file) !== 'file') return commit;
  const { key, readsFiles } = configStateIn(tree, file);
  return readsFiles ? commit : key;
}

function suiteReader(project: Project, workspace: Workspace): (revision: Revision) => Promise<SuiteAtCommit> {
  const { root: projectRoot, config, cache } = project;
  const memory = createSuiteMemory();
  const rulesByKey = new Map<string, Promise<Rules>>();
  return async (revision) => {
    const { commit } = revision;
    const tree = revisionTree(revision);
    const key = configKey(project, tree, commit);
    const rules =
      rulesByKey.get(key) ?? showCommit(workspace, commit).then(() => loadRules(playwrightIn(workspace.project)));
    rulesByKey.set(key, rules);
    const side = await readSide({
      tree,
      projectRoot,
      configDir: config.dir,
      rules,
      paths: [],
      cache,
      memory,
      checks: true,
    });
    return { ...side, commit, revision };
  };
}

function changeReader(): Commits['changeBetween'] {
  const changes = new Map<string, Change>();
  return async (before, after) => {
    const { compareSides } = await import('../../change/change.js');
    const key = `${before.commit}..${after.commit}`;
    const change =
      changes.get(key) ?? compareSides(before, after, { files: differingFiles(before, after), overSameProduct: true });
    changes.set(key, change);
    return change;
  };
}

/** A change must not waive its own faults, so the only waiver is `generated`, as it was at `trusted`, before the change. */
export async function withCommits<T>(
  user: Project,
  trusted: string,
  work: (commits: Commits) => Promise<T>,
): Promise<T> {
  const top = requireRepository(user.root);
  const revisionOf = memoize(revisionReader(top));
  const { generated } = await settingsIn(revisionTree(await revisionOf(await resolveCommit(top, trusted))), user.root);
  const { root, config, env, signal, onProgress, cache } = user;
  const project: Project = {
    ...{ root, config, env, signal, onProgress, cache },
    settings: { generated, build: user.settings.build },
    waivers: {},
    paths: [],
    literalOnly: false,
    allowDynamic: false,
  };
  return withWorkspace(project, (workspace) => {
    const readSuite = suiteReader(project, workspace);
    const suites = new Map<string, Promise<SuiteAtCommit>>();
    const suiteAt = memoize(async (commit) => readSuite(await revisionOf(commit)), suites);
    const at: Commits['at'] = async (ref) => suiteAt(suites.has(ref) ? ref : await resolveCommit(top, ref));
    const workTree: Commits['workTree'] = async (head) => {
      const commit = await commitWorkTree(workspace, head);
      if (commit !== head) suites.set(commit, readSuite({ ...(await revisionReader(workspace.top)(commit)), top }));
      return suiteAt(commit);
    };
    return work({ project, workspace, at, workTree, parentOf: (ref) => at(`${ref}^`), changeBetween: changeReader() });
  });
}
