import fs from 'node:fs';
import path from 'node:path';
import { configPath, locateConfig } from '../host/playwright.js';
import { keepFolder, withTemporaryFolder } from '../host/temporary.js';
import { LeafproofError, messageOf } from '../model/errors.js';
import { relativePath } from '../model/paths.js';
import type { Project } from '../project/project.js';
import { collectChanges, type Overlay, type WorkspaceChanges } from './changes.js';
import { envInCopy } from './tree/environment.js';
import { installedWrites } from './tree/installed-writes.js';
import { MirroredTree } from './tree/mirrored-tree.js';
import { modulesAbove, placeMirror } from './tree/node-modules.js';
import { inCopy, realPath } from './tree/paths.js';
import { owningRepository, rootToCopy } from './tree/root.js';

export type { Overlay, WorkspaceChanges };

export interface TreeVersion {
  /** A commit's id. Default: the user's work tree. */
  commit?: string;
  overlay?: Overlay;
}

export interface ChangesOptions {
  /** Also looks through the installed packages, which are the user's own and are only linked. */
  installed?: boolean;
  /** Files, from the project root, that count as edits even if they are ignored. */
  also?: string[];
}

/** A disposable tree with a repository of its own. It is empty until `show`, and serves one caller at a time. */
export class Workspace {
  /** The project as it is inside. */
  project: Project;
  version: TreeVersion = {};
  /** Whether tests have run since `show`. */
  isUsed = false;
  private shownAt = 0;

  /** `scratch` is for leafproof's own files, beside the tree. */
  constructor(
    readonly original: Project,
    readonly tree: MirroredTree,
    readonly scratch: string,
  ) {
    const root = this.pathOf(original.root);
    const config = { ...original.config, dir: this.pathOf(original.config.dir) };
    // The cache lies in node_modules, which every `show` makes anew.
    this.project = { ...original, root, config, cache: false };
  }

  get top(): string {
    return this.tree.mirror.copy;
  }

  /** What was left out of the version shown, for the verdict. */
  get notes(): string[] {
    return this.tree.notes;
  }

  /** Where an absolute path of the user's tree is in this one. */
  pathOf(file: string): string {
    return inCopy(this.tree.mirror, file);
  }

  /** The environment for a process that runs inside. */
  envFrom(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    return { ...envInCopy(env, this.tree.mirror), PWD: this.project.root };
  }

  /** Writes only what differs from the version before. It drops what earlier work left, refs and stash included. */
  async show(version: TreeVersion = {}): Promise<void> {
    const { tree, original } = this;
    const { root, config } = this.project;
    const marker = path.join(this.scratch, 'shown');
    try {
      await tree.fill(version.commit);
      const overlay = [...(version.overlay ?? [])];
      // Removals go first, since a file may take the place of a folder.
      overlay.sort(([, a], [, b]) => Number(a !== null) - Number(b !== null));
      for (const [file, content] of overlay) tree.write(path.relative(this.top, path.resolve(root, file)), content);
      // A commit may be older than the config, or than its folder.
      fs.mkdirSync(config.dir, { recursive: true });
      await tree.settle();
      fs.writeFileSync(marker, 'shown');
    } catch (cause) {
      original.signal?.throwIfAborted();
      if (cause instanceof LeafproofError) throw cause;
      throw new LeafproofError('io', `Cannot copy ${tree.mirror.original} to ${this.top}: ${messageOf(cause)}`, {
        cause,
      });
    }
    const named = configPath({ dir: config.dir, file: original.config.file });
    this.project = {
      ...this.project,
      config: locateConfig(config.dir, fs.existsSync(named) ? named : '.'),
      env: this.envFrom(original.env ?? process.env),
    };
    this.version = version;
    this.shownAt = fs.statSync(marker).mtimeMs;
    this.isUsed = false;
  }

  /** What was written since `show`, whatever git was told meanwhile. */
  async changes({ installed, also = [] }: ChangesOptions = {}): Promise<WorkspaceChanges> {
    const changes = await collectChanges(this.tree, this.project.root, also);
    if (!installed) return changes;
    const { original } = this.tree.mirror;
    const folders = [...this.tree.modules.map((folder) => path.join(original, folder)), ...modulesAbove(original)];
    const reached = (await installedWrites(folders, this.shownAt)).map((file) =>
      relativePath(this.original.root, file),
    );
    return { ...changes, installed: [...new Set([...changes.installed, ...reached])] };
  }

  /** Leaves it on the disk, for the user to look at. */
  keep(): void {
    keepFolder(path.dirname(this.scratch));
  }
}

/** Gives `work` a workspace for the repository or monorepo that holds the project, and removes it afterwards. */
export async function withWorkspace<T>(project: Project, work: (workspace: Workspace) => Promise<T>): Promise<T> {
  const root = realPath(project.root);
  const repository = await owningRepository(root);
  const top = rootToCopy(root, realPath(project.config.dir), repository);
  return withTemporaryFolder(async (folder) => {
    const scratch = path.join(folder, 'own');
    fs.mkdirSync(scratch);
    const tree = new MirroredTree(await placeMirror(top, path.join(folder, 'tree')), repository, project.signal);
    return work(new Workspace(project, tree, scratch));
  });
}
