import path from 'node:path';
import { git, gitRecords, NO_HOOKS } from '../../host/git.js';
import type { Queue } from '../../host/queue.js';
import { isAbandoned, keepFolder, makeTemporaryFolder, removeFolder } from '../../host/temporary.js';
import { ancestors, holds } from '../../model/paths.js';
import { placeMirror } from '../../workspace/tree/node-modules.js';
import type { Mirror } from '../../workspace/tree/paths.js';

/** The git worktrees of one dispatch, each in a temporary folder. */
export class Worktrees {
  private readonly parents = new Set<string>();

  /** Git's bookkeeping of worktrees is not safe for two writers, nor for one that is killed. */
  constructor(
    private readonly top: string,
    private readonly inTurn: Queue,
  ) {}

  async add(commit: string): Promise<Mirror> {
    const parent = makeTemporaryFolder();
    this.parents.add(parent);
    const mirror = await placeMirror(this.top, parent);
    const args = [...NO_HOOKS, 'worktree', 'add', '--quiet', '--detach', '--no-checkout', mirror.copy, commit];
    await this.inTurn(() => git(this.top, args, { isShielded: true }));
    await git(mirror.copy, [...NO_HOOKS, 'reset', '--quiet', '--hard', '--no-recurse-submodules']);
    return mirror;
  }

  async remove(folder: string): Promise<void> {
    for (const parent of this.parents) if (holds(parent, folder)) await this.discard(parent, [folder]);
  }

  /** Removes those of dispatches that were killed. */
  async sweep(): Promise<void> {
    for (const folder of await this.registered()) {
      const parent = ancestors(folder).find(isAbandoned);
      // Another dispatch may be sweeping too.
      if (parent) await this.discard(parent, [folder]).catch(() => {});
    }
  }

  /** Removes all that are left, apart from `kept`, which no later sweep touches either. */
  async close(kept: string[]): Promise<void> {
    const registered = this.parents.size > 0 ? await this.registered() : [];
    for (const parent of this.parents) {
      const isInside = (folder: string): boolean => holds(parent, folder);
      if (kept.some(isInside)) keepFolder(parent);
      else await this.discard(parent, registered.filter(isInside));
    }
  }

  private async registered(): Promise<string[]> {
    const args = ['worktree', 'list', '--porcelain', '-z'];
    const records = await this.inTurn(() => gitRecords(this.top, args, { isShielded: true }));
    return records
      .filter((each) => each.startsWith('worktree '))
      .map((each) => path.resolve(each.slice('worktree '.length)));
  }

  /** The files go first: git refuses a worktree that is half there, but not one that is gone. */
  private async discard(parent: string, folders: string[]): Promise<void> {
    await removeFolder(parent);
    for (const folder of folders)
      await this.inTurn(() =>
        git(this.top, ['worktree', 'remove', '--force', '--force', folder], { isShielded: true }),
      );
    this.parents.delete(parent);
  }
}
