import fs from 'node:fs';
import path from 'node:path';
import { eachPaced } from '../../host/pace.js';
import { removeFolder } from '../../host/temporary.js';
import { LeafproofError } from '../../model/errors.js';
import { holds } from '../../model/paths.js';
import { checkOut } from './commit.js';
import { inCopy, type Mirror, realPath } from './mirror.js';
import { linkNodeModules } from './node-modules.js';
import { type RepositoryState, readRepository, writeRepository } from './repository.js';
import { changesIn, digestOf, stampOf, type TreeChanges, type TreeSnapshot, takeSnapshot } from './snapshot.js';
import { isNodeModules } from './walk.js';
import { copyWorkTree, listWorkTree } from './work-tree.js';

/** A folder that holds one version of the user's tree after another. Paths are from its top. */
export class MirroredTree {
  /** What it lacks, as sentences. */
  notes: string[] = [];
  /** The original's node_modules folders. */
  modules: string[] = [];
  /** The tree as it was once its version was complete. */
  settled: TreeSnapshot = new Map();
  /** The stamp in the original of each entry that was copied from there. Undefined while it holds a commit. */
  private copied?: Map<string, string>;
  /** Read once for all commits, which do not depend on where the refs are. */
  private repositoryState?: RepositoryState;
  private readonly written = new Set<string>();

  /** `repository` is the top of the one that holds the project. */
  constructor(
    readonly mirror: Mirror,
    readonly repository: string | undefined,
    private readonly signal?: AbortSignal,
  ) {}

  /** False too if the repository covers only a part of the tree. */
  get isUnderGit(): boolean {
    return this.repository === this.mirror.original;
  }

  /** Makes it hold the commit, or else the work tree. */
  async fill(commit?: string): Promise<void> {
    const wasCommit = this.copied === undefined;
    if (wasCommit !== (commit !== undefined)) {
      // Git may write a file otherwise than the user has it, so neither kind of version keeps the other's files.
      this.settled.clear();
      fs.rmSync(path.join(this.mirror.copy, '.git/index'), { force: true });
    }
    if (!this.repository) await this.remove('.git');
    fs.mkdirSync(this.mirror.copy, { recursive: true });
    const intact = await this.removeChanged();
    if (commit === undefined) await this.fillFromDisk(intact);
    else await this.fillFromCommit(commit);
    await linkNodeModules(this.mirror, this.modules);
  }

  /** Replaces or removes a file, which keeps its mode. */
  write(file: string, content: Uint8Array | string | null): void {
    const target = path.join(this.mirror.copy, file);
    const folder = realPath(path.dirname(target));
    if (!holds(this.mirror.copy, folder) || file.split(path.sep).some((name) => name.toLowerCase() === '.git')) {
      const cause = `it is installed, git's own, or outside ${this.mirror.original}`;
      throw new LeafproofError('config', `${path.join(this.mirror.original, file)} is not in the copy: ${cause}.`);
    }
    this.written.add(path.relative(this.mirror.copy, path.join(folder, path.basename(file))));
    const old = fs.lstatSync(target, { throwIfNoEntry: false });
    // The old file may be read-only, or a link.
    fs.rmSync(target, { force: true, recursive: true });
    if (content === null) return;
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(target, content, { mode: old?.isFile() ? old.mode : undefined });
  }

  /** A file that is as it was copied is not read: should it be rewritten, the original has its bytes. */
  async snapshot(): Promise<TreeSnapshot> {
    const snapshot = await takeSnapshot(this.mirror.copy);
    await eachPaced(snapshot, ([file, state]) => {
      if (state.kind === 'folder' || state.content) return;
      const old = this.settled.get(file);
      if (old?.stamp === state.stamp && !old.isFresh) state.content = old.content;
      const isAsCopied = this.copied?.has(file) && !this.written.has(file) && (!old || old.stamp === state.stamp);
      if (!isAsCopied) state.content ??= digestOf(path.join(this.mirror.copy, file));
    });
    return snapshot;
  }

  async changesSince(before: TreeSnapshot): Promise<TreeChanges> {
    const { copy, original } = this.mirror;
    return changesIn(copy, before, await takeSnapshot(copy), this.copied && original);
  }

  /** Removes what was written since the last fill, and the links to packages. Gives the entries that remain. */
  private async removeChanged(): Promise<Set<string>> {
    const { copy } = this.mirror;
    const intact = new Set<string>();
    await eachPaced(await takeSnapshot(copy), ([file, { stamp }]) => {
      const folder = path.dirname(file);
      if (folder !== '.' && !intact.has(folder)) return;
      const old = this.settled.get(file);
      const isRewritten =
        old?.stamp !== stamp || (old.isFresh && old.content && old.content !== digestOf(path.join(copy, file)));
      if (isRewritten || this.written.has(file) || isNodeModules(file)) return this.remove(file);
      intact.add(file);
    });
    this.written.clear();
    // An entry that is made anew must not be taken for its predecessor.
    for (const file of this.settled.keys()) if (!intact.has(file)) this.settled.delete(file);
    return intact;
  }

  private remove(file: string): Promise<void> | undefined {
    const target = path.join(this.mirror.copy, file);
    if (fs.lstatSync(target, { throwIfNoEntry: false })?.isDirectory()) return removeFolder(target);
    fs.rmSync(target, { force: true });
  }

  private async fillFromDisk(intact: Set<string>): Promise<void> {
    const { mirror, repository, signal } = this;
    const listing = await listWorkTree(mirror.original, this.isUnderGit, signal);
    const stamps = new Map([...listing.entries].map(([file, stats]) => [file, stampOf(stats)]));
    // Children go first, so that no path leads through something that was removed.
    await eachPaced([...intact].reverse(), (file) => {
      if (stamps.has(file) && stamps.get(file) === this.copied?.get(file)) return;
      intact.delete(file);
      this.settled.delete(file);
      return this.remove(file);
    });
    this.copied = stamps;
    await copyWorkTree(listing, mirror, intact, signal);
    if (repository) writeRepository(inCopy(mirror, repository), await readRepository(repository), 'copied');
    this.modules = [...stamps.keys()].filter(isNodeModules);
    const leftOut = `Left out of the copy, as ignored and large: ${listing.leftOut.join(', ')}.`;
    this.notes = listing.leftOut.length > 0 ? [leftOut] : [];
  }

  private async fillFromCommit(commit: string): Promise<void> {
    const { mirror } = this;
    if (!this.isUnderGit)
      throw new LeafproofError(
        'usage',
        `${mirror.original} is not a git repository that holds the project and its config.`,
      );
    this.copied = undefined;
    this.repositoryState ??= await readRepository(mirror.original);
    const { modules, unfilled } = await checkOut(mirror, this.repositoryState, commit);
    this.modules = modules;
    this.notes = unfilled.map((folder) => `The submodule ${folder} was left empty: its commit is not on this machine.`);
  }
}
