// Fills a workspace with a commit. The user's work tree, index and refs are only read.
import fs from 'node:fs';
import path from 'node:path';
import { namesIn } from '../../host/files.js';
import { git, gitRecords, NO_HOOKS } from '../../host/git.js';
import { holds } from '../../model/paths.js';
import { copyLink, isEnvFile, linkTarget, type Mirror } from './mirror.js';
import { locationFlags, type RepositoryState, readRepository, writeRepository } from './repository.js';
import { isNodeModules } from './walk.js';

/** Paths are from the top of the tree. */
interface Checkout {
  /** The original's node_modules folders. */
  modules: string[];
  /** Submodules whose commit is not on this machine. */
  unfilled: string[];
}

/** A partial clone downloads a file only when it reads it, which the copy cannot make it do. */
async function downloadMissing(original: string, { common }: RepositoryState, commit: string): Promise<void> {
  if (!namesIn(path.join(common, 'objects/pack')).some((name) => name.endsWith('.promisor'))) return;
  // Counting the changed lines fetches them all in one request. 128 is for a commit that only the copy has.
  await git(original, ['diff-tree', '-r', '--shortstat', 'HEAD', commit, '--'], { answers: [128] });
}

/** Copies the untracked `.env` files, and gives the node_modules folders. */
async function takeUntracked(mirror: Mirror): Promise<string[]> {
  // A submodule that the work tree no longer has is only a folder of git's.
  if (!fs.existsSync(path.join(mirror.original, '.git'))) return [];
  const others = await gitRecords(mirror.original, ['ls-files', '-z', '--others', '--directory']);
  for (const file of others.filter(isEnvFile)) {
    const [from, to] = [path.join(mirror.original, file), path.join(mirror.copy, file)];
    const isFree = fs.existsSync(path.dirname(to)) && !fs.lstatSync(to, { throwIfNoEntry: false });
    if (isFree && fs.statSync(from, { throwIfNoEntry: false })?.isFile()) fs.copyFileSync(from, to);
  }
  return others.filter(isNodeModules).map((folder) => folder.replace(/\/$/, ''));
}

/** A committed link may name the user's tree by its full path. */
function redirectLink(file: string, mirror: Mirror): void {
  const link = path.join(mirror.copy, file);
  if (!fs.lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() || holds(mirror.copy, linkTarget(link))) return;
  const text = fs.readlinkSync(link);
  fs.rmSync(link);
  copyLink(file, text, mirror);
}

/** The submodule's work tree, else the folder in which git keeps it. */
async function submoduleSource({ original, copy }: Mirror, folder: string): Promise<string | undefined> {
  if (fs.existsSync(path.join(original, folder, '.git'))) return path.join(original, folder);
  const paths = await gitRecords(copy, ['config', '-z', '--file=.gitmodules', '--get-regexp', '\\.path$'], {
    answers: [1],
  });
  const name = paths.find((record) => record.endsWith(`\n${folder}`))?.match(/^submodule\.(.*)\.path\n/)?.[1];
  if (!name) return undefined;
  const query = [...locationFlags(original), 'rev-parse', '--git-path', `modules/${name}`];
  const kept = path.resolve(original, await git(original, query));
  return fs.existsSync(kept) ? kept : undefined;
}

async function fillSubmodule(mirror: Mirror, folder: string, commit: string): Promise<Checkout> {
  const [original, copy] = [await submoduleSource(mirror, folder), path.join(mirror.copy, folder)];
  const query = ['rev-parse', '--verify', '--quiet', `${commit}^{commit}`];
  if (!original || !(await git(original, [...locationFlags(original), ...query], { answers: [1, 128] }))) {
    // It may still hold the commit that was shown before.
    for (const name of namesIn(copy)) fs.rmSync(path.join(copy, name), { recursive: true });
    return { modules: [], unfilled: [folder] };
  }
  const { modules, unfilled } = await checkOut({ original, copy }, await readRepository(original), commit);
  const fromTop = (file: string): string => path.join(folder, file);
  return { modules: modules.map(fromTop), unfilled: unfilled.map(fromTop) };
}

/** Writes only the files that differ from those of the commit before. */
export async function checkOut(mirror: Mirror, repository: RepositoryState, commit: string): Promise<Checkout> {
  writeRepository(mirror.copy, repository, 'own');
  await downloadMissing(mirror.original, repository, commit);
  const flags = ['--quiet', '--force', '--no-recurse-submodules', '--detach'];
  await git(mirror.copy, [...NO_HOOKS, '-c', 'core.sparseCheckout=false', 'checkout', ...flags, commit, '--']);
  const [index] = await Promise.all([
    git(mirror.copy, ['ls-files', '-z', '--stage']),
    git(mirror.copy, ['clean', '--quiet', '-ffdx']),
  ]);
  const checkout: Checkout = { modules: await takeUntracked(mirror), unfilled: [] };
  for (const [, mode, object = '', file = ''] of index.matchAll(/(?<=^|\0)(120000|160000) (\w+) \d\t([^\0]+)/g)) {
    if (mode === '120000') redirectLink(file, mirror);
    else {
      const { modules, unfilled } = await fillSubmodule(mirror, file, object);
      checkout.modules.push(...modules);
      checkout.unfilled.push(...unfilled);
    }
  }
  return checkout;
}
