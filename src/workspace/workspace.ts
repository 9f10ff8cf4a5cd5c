import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { configPath, locateConfig } from '../host/playwright.js';
import { createRedactor } from '../host/redactor.js';
import { keepFolder, withTemporaryFolder } from '../host/temporary.js';
import { LeafproofError, messageOf } from '../model/errors.js';
import { relativePath } from '../model/paths.js';
import type { Project } from '../project/project.js';
import { collectChanges, type Overlay, type WorkspaceChanges } from './changes.js';
import { envInCopy, inCopy, realPath } from './tree/mirror.js';
import { MirroredTree } from './tree/mirrored-tree.js';
import { installedWrites, modulesAbove, placeMirror } from './tree/node-modules.js';
import { owningRepository, rootToCopy } from './tree/root.js';

export type { Overlay, WorkspaceChanges };

interface TreeVersion {
  /** A commit's id. Default: the user's work tree. */
  commit?: string;
  overlay?: Overlay;
}

const MAX_SHOWN_LENGTH = 4_000;

/** A disposable tree with a repository of its own. It is empty until `show`, and serves one caller at a time. */
export class Workspace {
  /** The project as it is inside. */
  project: Project;
  version: TreeVersion = {};
  /** Whether tests have run since `show`. */
  isUsed = false;
  /** What each build wrote, as paths from the top, by the folder that keeps those files. */
  readonly builds = new Map<string, string[]>();
  /** Test code outside the test folders, from the project root. A change to it needs no new build. */
  testCode = new Set<string>();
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
      tree.settled = await tree.snapshot();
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

  /** The end of what a program inside printed, without secrets or the temporary folder's name. */
  shownOutput(printed: string): string {
    const plain = stripVTControlCharacters(printed).replaceAll(this.project.root + path.sep, '');
    const text = createRedactor({ folder: this.original.root, env: this.original.env }).redact(plain.trim());
    return text.length > MAX_SHOWN_LENGTH ? `…${text.slice(-MAX_SHOWN_LENGTH)}` : text;
  }

  /**
   * What was written since `show`, whatever git was told meanwhile. With `installed`, it also looks through the
   * installed packages, which are the user's own and are only linked.
   */
  async changes({ installed = false } = {}): Promise<WorkspaceChanges> {
    const changes = await collectChanges(this.tree, this.project.root);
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
