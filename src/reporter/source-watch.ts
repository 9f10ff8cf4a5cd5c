import path from 'node:path';
import { writeStamp } from '../host/files.js';
import { headCommit, ignoredAmong, repositoryRoot } from '../host/git.js';
import { trackedHashes, untrackedHashes } from '../host/work-tree.js';
import type { GitState, Run } from '../model/evidence.js';
import type { Hashes } from '../model/identity.js';
import { relativePath } from '../model/paths.js';
import { createResolver } from '../scope/modules/resolver.js';
import { diskTree } from '../scope/source-tree.js';
import { hashSources } from '../scope/sources.js';

type GitAtStart = Omit<GitState, 'ignoredSources'>;

async function gitState(configDir: string): Promise<GitAtStart | undefined> {
  const top = repositoryRoot(configDir);
  if (!top) return undefined;
  const [commit, tracked, untracked] = await Promise.all([
    headCommit(configDir),
    trackedHashes(configDir),
    untrackedHashes(configDir),
  ]);
  return { commit, folder: relativePath(top, configDir), tracked, untracked };
}

/** What the source was when a run loaded it, and what was written while the run went on. */
export class SourceWatch {
  private readonly seen = new Map<string, { hash: string; stamp: string }>();
  // Containers often have no git. The verdict says what is then unknown.
  private readonly gitAtStart: Promise<GitAtStart | undefined>;

  constructor(
    private readonly configDir: string,
    readsGit = true,
  ) {
    this.gitAtStart = readsGit ? gitState(configDir).catch(() => undefined) : Promise.resolve(undefined);
  }

  /** Notes `files` and all that they import. A file that was noted with other content stays as it was noted. */
  add(files: string[], tsconfig?: string): void {
    const absolute = (file: string): string => path.resolve(this.configDir, file);
    const resolver = createResolver(diskTree, { tsconfig: tsconfig && absolute(tsconfig) });
    for (const [file, hash] of hashSources(diskTree, resolver, files.map(absolute)))
      if ((this.seen.get(file)?.hash ?? hash) === hash) this.seen.set(file, { hash, stamp: writeStamp(file) });
  }

  async finish(): Promise<Pick<Run, 'sources' | 'changedDuringRun' | 'git'>> {
    const sources: Hashes = {};
    const changed = new Set<string>();
    for (const [file, { hash, stamp }] of this.seen) {
      const name = relativePath(this.configDir, file);
      sources[name] = hash;
      // A file that was changed and then put back has its old hash, yet a worker may have loaded the change.
      if (writeStamp(file) !== stamp) changed.add(name);
    }
    const atStart = await this.gitAtStart;
    if (!atStart) return { sources, changedDuringRun: [...changed] };

    const unknownToGit = Object.keys(sources).filter((file) => !(file in atStart.tracked || file in atStart.untracked));
    const [atEnd, ignoredSources] = await Promise.all([
      trackedHashes(this.configDir),
      ignoredAmong(this.configDir, unknownToGit),
    ]);
    for (const [file, hash] of Object.entries(atStart.tracked)) if (atEnd[file] !== hash) changed.add(file);
    return { sources, changedDuringRun: [...changed], git: { ...atStart, ignoredSources } };
  }
}
