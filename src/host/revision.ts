import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { LeafproofError } from '../model/errors.js';
import { linkNodeModules, placeMirror } from './copy/node-modules.js';
import { git, gitInvocation, gitRecords, repositoryRoot } from './git.js';
import { withTemporaryFolder } from './temporary.js';

export interface RevisionEntry {
  kind: 'file' | 'link' | 'submodule';
  object: string;
}

/** The files of one commit, by path from `top` with `/`. */
export interface Revision {
  top: string;
  commit: string;
  entries: Map<string, RevisionEntry>;
  /** The paths whose file in the work tree is not that of the commit. */
  differing: Set<string>;
  read(entry: RevisionEntry): Buffer;
}

const KINDS: Record<string, RevisionEntry['kind']> = { '120000': 'link', '160000': 'submodule' };
const MAX_BATCH_BYTES = 2 ** 30;
const FETCH_REMEDY =
  'Fetch the history: `git fetch --unshallow`, or `fetch-depth: 0` on GitHub, or `GIT_DEPTH: 0` on GitLab.';

export function requireRepository(folder: string): string {
  const top = repositoryRoot(folder);
  if (!top) throw new LeafproofError('usage', `${folder} is not in a git repository.`);
  return top;
}

async function refusal(top: string, what: string): Promise<LeafproofError> {
  const isShallow = (await git(top, ['rev-parse', '--is-shallow-repository'])) === 'true';
  return new LeafproofError('usage', isShallow ? `${what} This is a shallow clone. ${FETCH_REMEDY}` : what);
}

export async function resolveCommit(top: string, ref: string): Promise<string> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`];
  const commit = await git(top, args, { answers: [1, 128] });
  if (!commit)
    throw await refusal(top, `git knows no commit "${ref}". A branch that was only fetched is origin/<name>.`);
  return commit;
}

export async function mergeBase(top: string, ref: string, head = 'HEAD'): Promise<string> {
  const commits = [await resolveCommit(top, ref), await resolveCommit(top, head)];
  const base = await git(top, ['merge-base', ...commits], { answers: [1] });
  if (!base) throw await refusal(top, `"${ref}" and ${head} have no commit in common.`);
  return base;
}

/** Reads blobs by one process. Synchronous, because the interpreter asks for files as it meets them. */
function readBlobs(top: string, objects: string[]): Map<string, Buffer> {
  const { args, env } = gitInvocation(top, ['cat-file', '--batch']);
  const output = execFileSync('git', args, {
    cwd: top,
    env,
    input: `${objects.join('\n')}\n`,
    maxBuffer: MAX_BATCH_BYTES,
  });
  const blobs = new Map<string, Buffer>();
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf('\n', at) + 1;
    const [object = '', , size] = output.toString('latin1', at, start - 1).split(' ');
    if (size === undefined) throw new LeafproofError('io', `git lacks the object ${object}. ${FETCH_REMEDY}`);
    blobs.set(object, output.subarray(start, start + Number(size)));
    at = start + Number(size) + 1;
  }
  return blobs;
}

/** `isBare` is for a repository whose work tree cannot stand in for unchanged files. */
export async function readRevision(top: string, commit: string, isBare = false): Promise<Revision> {
  const [records, changed] = await Promise.all([
    gitRecords(top, ['ls-tree', '-r', '-z', '--full-tree', commit]),
    isBare ? undefined : gitRecords(top, ['diff', '--name-only', '-z', '--no-renames', '--no-ext-diff', commit, '--']),
  ]);
  const entries = new Map<string, RevisionEntry>();
  const folders = new Map<string, RevisionEntry[]>();
  const siblings = new Map<RevisionEntry, RevisionEntry[]>();
  const differing = new Set(changed);
  for (const record of records) {
    const tab = record.indexOf('\t');
    const [mode = '', , object = ''] = record.slice(0, tab).split(' ');
    const file = record.slice(tab + 1);
    const entry = { kind: KINDS[mode] ?? 'file', object };
    entries.set(file, entry);
    if (isBare) differing.add(file);
    if (!differing.has(file) || !/\.([cm]?[jt]sx?|json)$/.test(file)) continue;
    const batch = folders.get(path.posix.dirname(file)) ?? [];
    folders.set(path.posix.dirname(file), batch);
    batch.push(entry);
    siblings.set(entry, batch);
  }
  const blobs = new Map<string, Buffer>();
  // A process for each file would be slow, so a script's neighbours are fetched with it.
  const read = (entry: RevisionEntry): Buffer => {
    const wanted = blobs.has(entry.object) ? [] : (siblings.get(entry) ?? [entry]).map(({ object }) => object);
    if (wanted.length > 0) for (const [object, bytes] of readBlobs(top, wanted)) blobs.set(object, bytes);
    return blobs.get(entry.object) ?? Buffer.alloc(0);
  };
  return { top, commit, entries, differing, read };
}

/** Gives a checkout at `copy` the installed packages and the ignored `.env` files of the work tree at `original`. */
export async function furnishCheckout(original: string, copy: string): Promise<void> {
  const others = await gitRecords(original, ['ls-files', '-z', '--others', '--directory']);
  const modules = others.filter((file) => /(^|\/)node_modules\/?$/.test(file)).map((file) => file.replace(/\/$/, ''));
  await linkNodeModules({ original, copy }, modules);
  for (const file of others.filter((name) => /(^|\/)\.env[^/]*$/.test(name))) {
    const [from, to] = [path.join(original, file), path.join(copy, file)];
    if (fs.existsSync(path.dirname(to)) && !fs.existsSync(to)) fs.cpSync(from, to, { recursive: true });
  }
}

/** Gives `work` a disposable checkout of `commit`. The repository's work tree, index and refs are not touched. */
export function withCheckout<T>(top: string, commit: string, work: (folder: string) => Promise<T>): Promise<T> {
  return withTemporaryFolder(async (parent) => {
    const { copy } = await placeMirror(top, parent);
    // A clone that borrows the objects, so that a config which asks git still loads. It cannot push back.
    const clone = ['clone', '--quiet', '--shared', '--no-checkout', '--template='];
    await git(top, [...clone, '--config=remote.origin.pushurl=/dev/null', '--', top, copy]);
    await git(copy, ['-c', 'core.hooksPath=/dev/null', 'checkout', '--quiet', '--detach', commit]);
    await furnishCheckout(top, copy);
    return work(copy);
  });
}
