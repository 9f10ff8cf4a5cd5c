import path from 'node:path';
import { envStamps, holdsVariables } from '../host/env-files.js';
import { textIfPlain, writeStamp } from '../host/files.js';
import { headCommit, ignoredAmong, repositoryRoot } from '../host/git.js';
import { filesOutsideGit, MODIFIED, trackedHashes, untrackedFiles, untrackedHashes } from '../host/work-tree.js';
import type { GitState, Run } from '../model/evidence.js';
import type { Hashes } from '../model/identity.js';
import { relativePath } from '../model/paths.js';
import { isPlausibleSource, saysGenerated } from '../model/source-files.js';
import { createResolver } from '../scope/modules/resolver.js';
import { diskTree } from '../scope/source-tree.js';
import { hashSources, hashText } from '../scope/sources.js';
import { isMarkedGenerated, withHashesOf } from './replacement.js';

type GitAtStart = Omit<GitState, 'ignoredSources'>;

interface TreeAtStart {
  git?: GitAtStart;
  unversioned: Hashes;
  envFiles: Hashes;
  /** The write stamp of each file of `unversioned`. */
  stamps: Map<string, string>;
}

/** What is noted of files that git has no hash of. */
function looseState(configDir: string, files: string[]): TreeAtStart {
  const unversioned: Hashes = {};
  const stamps = new Map<string, string>();
  for (const file of files.filter((name) => isPlausibleSource(name) && !holdsVariables(name))) {
    const absolute = path.join(configDir, file);
    const stamp = writeStamp(absolute);
    const text = textIfPlain(absolute);
    if (text === undefined || saysGenerated(file, text)) continue;
    unversioned[file] = hashText(text);
    stamps.set(file, stamp);
  }
  return { unversioned, stamps, envFiles: envStamps(configDir, files.filter(holdsVariables)) };
}

async function treeState(configDir: string): Promise<TreeAtStart> {
  const top = repositoryRoot(configDir);
  if (!top) return looseState(configDir, filesOutsideGit(configDir));
  const [commit, tracked, others] = await Promise.all([
    headCommit(configDir),
    trackedHashes(configDir),
    untrackedFiles(configDir),
  ]);
  const editedEnv = Object.keys(tracked).filter((file) => tracked[file] === MODIFIED && holdsVariables(file));
  const loose = looseState(configDir, [...others, ...editedEnv]);
  const rest = others.filter((file) => !loose.stamps.has(file));
  const untracked = await untrackedHashes(configDir, rest);
  return { ...loose, git: { commit, folder: relativePath(top, configDir), tracked, untracked } };
}

/** What the source was when a run loaded it, and what was written while the run went on. */
export class SourceWatch {
  private readonly seen = new Map<string, { hash: string; stamp: string }>();
  // Containers often have no git. The verdict says what is then unknown.
  private readonly atStart: Promise<TreeAtStart | undefined>;

  constructor(
    private readonly configDir: string,
    readsTree = true,
  ) {
    this.atStart = readsTree ? treeState(configDir).catch(() => undefined) : Promise.resolve(undefined);
  }

  /** Notes `files` and all that they import. A file that was noted with other content stays as it was noted. */
  add(files: string[], tsconfig?: string): void {
    const absolute = (file: string): string => path.resolve(this.configDir, file);
    const resolver = createResolver(diskTree, { tsconfig: tsconfig && absolute(tsconfig) });
    for (const [file, hash] of hashSources(diskTree, resolver, files.map(absolute)))
      if ((this.seen.get(file)?.hash ?? hash) === hash) this.seen.set(file, { hash, stamp: writeStamp(file) });
  }

  async finish(): Promise<Pick<Run, 'sources' | 'changedDuringRun' | 'git' | 'unversioned' | 'envFiles'>> {
    const sources: Hashes = {};
    const changed = new Set<string>();
    for (const [file, { hash, stamp }] of this.seen) {
      const name = relativePath(this.configDir, file);
      sources[name] = hash;
      // A file that was changed and then put back has its old hash, yet a worker may have loaded the change.
      if (writeStamp(file) !== stamp) changed.add(name);
    }
    const atStart = await this.atStart;
    if (!atStart) return { sources, changedDuringRun: [...changed] };

    const { unversioned, stamps, envFiles } = atStart;
    const written = [...stamps].filter(([file, stamp]) => writeStamp(path.join(this.configDir, file)) !== stamp);
    const files = written.map(([file]) => file);
    const now = { ...withHashesOf(files, {}, this.configDir), ...envStamps(this.configDir, Object.keys(envFiles)) };
    for (const file of [...files, ...Object.keys(envFiles)])
      if (now[file] !== (envFiles[file] ?? unversioned[file])) changed.add(file);
    const git = atStart.git && (await this.finishGit(atStart.git, Object.keys(sources), changed));
    const changedDuringRun = [...changed].filter((file) => file in sources || !isMarkedGenerated(this.configDir, file));
    for (const file of Object.keys(sources)) delete unversioned[file];
    return { sources, changedDuringRun, git, unversioned, envFiles };
  }

  /** Adds the tracked files that changed to `changed`. */
  private async finishGit(atStart: GitAtStart, sources: string[], changed: Set<string>): Promise<GitState> {
    const unknownToGit = sources.filter((file) => !(file in atStart.tracked));
    const [atEnd, ignoredSources] = await Promise.all([
      trackedHashes(this.configDir),
      ignoredAmong(this.configDir, unknownToGit),
    ]);
    for (const [file, hash] of Object.entries(atStart.tracked)) if (atEnd[file] !== hash) changed.add(file);
    return { ...atStart, ignoredSources };
  }
}
