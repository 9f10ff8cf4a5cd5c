import fs from 'node:fs';
import { configStateIn } from '../../change/config-state.js';
import { settingsIn } from '../../change/own-files.js';
import { configPath, locateConfig } from '../../host/playwright.js';
import { type Revision, requireRepository, resolveCommit, revisionReader } from '../../host/revision.js';
import type { Leaf } from '../../model/inventory.js';
import { memoize } from '../../model/memo.js';
import type { Rules } from '../../model/rules.js';
import { type Project, playwrightIn } from '../../project/project.js';
import { loadRules } from '../../reporter/listing.js';
import { readSide, type Side } from '../../scope/inventory.js';
import { revisionTree } from '../../scope/revision-tree.js';
import type { SourceTree } from '../../scope/source-tree.js';
import { type InCheckout, withCheckouts } from '../../workspace/tree/checkout.js';
import { envInCopy } from '../../workspace/tree/environment.js';
import { inCopy } from '../../workspace/tree/paths.js';

/** The suite at one commit, at the paths that it has in the work tree. */
export interface Snapshot extends Side {
  revision: Revision;
}

/** A project's commits, each read once. */
export interface Commits {
  project: Project;
  top: string;
  at(commit: string): Promise<Snapshot>;
  parentOf(commit: string): Promise<Snapshot>;
  /** Gives `work` the project in a disposable checkout, with no waiver but the generated files that `trusted` names. */
  checkedOut<T>(commit: string, work: (there: Project, folder: string) => Promise<T>): Promise<T>;
}

/** Commits with the same key have the same rules, which spares a checkout and a process. */
function configKey({ config }: Project, tree: SourceTree, commit: string): string {
  const file = configPath(config);
  if (tree.kind(file) !== 'file') return commit;
  const { key, readsFiles } = configStateIn(tree, file);
  return readsFiles ? commit : key;
}

function projectIn(project: Project, top: string, folder: string): Project {
  const mirror = { original: top, copy: folder };
  const [dir, file] = [inCopy(mirror, project.config.dir), inCopy(mirror, configPath(project.config))];
  // A commit may be older than the config, or than its folder.
  fs.mkdirSync(dir, { recursive: true });
  const root = inCopy(mirror, project.root);
  return {
    root,
    config: locateConfig(dir, fs.existsSync(file) ? file : dir),
    env: { ...envInCopy(project.env ?? process.env, mirror), PWD: root },
    signal: project.signal,
    settings: {},
    waivers: {},
    paths: [],
    literalOnly: false,
    allowDynamic: false,
    cache: false,
  };
}

async function openCommits(project: Project, top: string, trusted: string, inCheckout: InCheckout): Promise<Commits> {
  const read = memoize(revisionReader(top));
  const { generated } = await settingsIn(revisionTree(await read(await resolveCommit(top, trusted))), project.root);
  const settings: Project['settings'] = { generated, severity: { 'no-assertion': 'error' } };
  const checkedOut: Commits['checkedOut'] = (commit, work) =>
    inCheckout(commit, (folder) => work({ ...projectIn(project, top, folder), settings }, folder));

  const known = new Map<string, Promise<Rules>>();
  // Every commit is held to the end, and nearly all its leaves are those of the others.
  const sharedLeaf = memoize((json): Leaf => JSON.parse(json));
  const snapshot = memoize(async (commit): Promise<Snapshot> => {
    const revision = await read(commit);
    const tree = revisionTree(revision);
    const key = configKey(project, tree, commit);
    const rules = known.get(key) ?? checkedOut(commit, (there) => loadRules(playwrightIn(there)));
    known.set(key, rules);
    const { root: projectRoot, config, cache } = project;
    const side = await readSide({ tree, projectRoot, configDir: config.dir, rules: await rules, paths: [], cache });
    const leaves = side.inventory.leaves.map((leaf) => sharedLeaf(JSON.stringify(leaf)));
    return { ...side, inventory: { ...side.inventory, leaves }, revision };
  });
  const at = async (ref: string): Promise<Snapshot> => snapshot(await resolveCommit(top, ref));
  return { project, top, at, parentOf: (commit) => at(`${commit}^`), checkedOut };
}

/** `trusted` is a commit from before the change. */
export function withCommits<T>(project: Project, trusted: string, work: (commits: Commits) => Promise<T>): Promise<T> {
  const top = requireRepository(project.root);
  return withCheckouts(top, async (inCheckout) => work(await openCommits(project, top, trusted, inCheckout)));
}
