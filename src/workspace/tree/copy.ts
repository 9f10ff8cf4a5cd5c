import path from 'node:path';
import { withTemporaryFolder } from '../../host/temporary.js';
import { LeafproofError, messageOf } from '../../model/errors.js';
import { holds } from '../../model/paths.js';
import { type Changes, watchChanges, watchWrites } from './changes.js';
import { envInCopy } from './environment.js';
import { placeMirror } from './node-modules.js';
import { inCopy, type Mirror, realPath } from './paths.js';
import { mirrorRepository } from './repository.js';
import { owningRepository, rootToCopy } from './root.js';
import { isPlausibleSource, withoutIgnored } from './source.js';
import { copyTree, listTree } from './tree.js';

export interface CopyOptions {
  projectRoot: string;
  configDir: string;
  signal?: AbortSignal;
}

/**
 * Lists the source files changed, added or removed since the watch began, as absolute paths in the original.
 * `outputs` are the files and folders in the copy that Playwright writes.
 */
type SourceChanges = (outputs: string[]) => Promise<string[]>;

export interface Copy {
  /** The environment for a process that runs in the copy. */
  envFrom(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  /** Where an absolute path of the original is in the copy. */
  pathOf(original: string): string;
  /** Call it after your own edits. */
  watch(): Promise<SourceChanges>;
}

function sourceAmong(changes: () => Promise<Changes>, mirror: Mirror, underGit: boolean): SourceChanges {
  return async (outputs) => {
    const { added, altered } = await changes();
    const files = [...altered, ...added.filter(isPlausibleSource)]
      .filter((file) => !outputs.some((output) => holds(output, path.join(mirror.copy, file))))
      .map((file) => path.join(mirror.original, file));
    return withoutIgnored(mirror.original, files.sort(), underGit);
  };
}

/** As a copy's `watch`, for the project itself. */
export async function watchInPlace(root: string): Promise<SourceChanges> {
  return sourceAmong(
    await watchWrites(root),
    { original: root, copy: root },
    (await owningRepository(root)) !== undefined,
  );
}

function describeCopy(mirror: Mirror, underGit: boolean): Copy {
  const copiedAt = Date.now();
  return {
    envFrom: (env) => envInCopy(env, mirror),
    pathOf(original) {
      // The caller writes there, so no link may lead it out of the copy.
      const real = realPath(original);
      if (holds(mirror.original, real)) {
        const file = inCopy(mirror, holds(mirror.original, original) ? original : real);
        if (holds(mirror.copy, realPath(file))) return file;
      }
      throw new LeafproofError(
        'config',
        `${original} is not in the copy: it is installed, or outside ${mirror.original}.`,
      );
    },
    async watch() {
      return sourceAmong(await watchChanges(mirror, copiedAt), mirror, underGit);
    },
  };
}

/** Gives `work` a copy of the repository or workspace that holds the project, and removes it afterwards. */
export async function withCopy<T>(options: CopyOptions, work: (copy: Copy) => Promise<T>): Promise<T> {
  const { signal } = options;
  const projectRoot = realPath(options.projectRoot);
  const repository = await owningRepository(projectRoot);
  const root = rootToCopy(projectRoot, realPath(options.configDir), repository);
  const listing = await listTree(root, signal);
  return withTemporaryFolder(async (folder) => {
    const mirror = await placeMirror(root, folder);
    const fill = async (): Promise<void> => {
      await copyTree(listing, mirror, signal);
      if (repository) await mirrorRepository({ original: repository, copy: inCopy(mirror, repository) });
    };
    await fill().catch((cause) => {
      signal?.throwIfAborted();
      throw new LeafproofError('io', `Cannot copy ${root} to ${folder}: ${messageOf(cause)}`, { cause });
    });
    return work(describeCopy(mirror, root === repository));
  });
}
