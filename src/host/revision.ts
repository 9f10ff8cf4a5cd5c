import { execFileSync } from 'node:child_process';
import { LeafproofError } from '../model/errors.js';
import { isScript } from '../model/paths.js';
import { git, gitInvocation, gitRecords, repositoryRoot } from './git.js';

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
  read(entry: RevisionEntry): string;
}

const KINDS: Record<string, RevisionEntry['kind']> = { '120000': 'link', '160000': 'submodule' };
/** A process for each file would be slow, so this many scripts on either side of one are fetched with it. */
const NEIGHBOURS = 256;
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
function readBlobs(top: string, objects: string[], texts: Map<string, string>): void {
  const { args, env } = gitInvocation(top, ['cat-file', '--batch']);
  const output = execFileSync('git', args, {
    cwd: top,
    env,
    input: `${objects.join('\n')}\n`,
    maxBuffer: MAX_BATCH_BYTES,
  });
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf('\n', at) + 1;
    const [object = '', , size] = output.toString('latin1', at, start - 1).split(' ');
    if (size === undefined) throw new LeafproofError('io', `git lacks the object ${object}. ${FETCH_REMEDY}`);
    texts.set(object, output.toString('utf8', start, start + Number(size)));
    at = start + Number(size) + 1;
  }
}

async function readRevision(
  top: string,
  commit: string,
  texts: Map<string, string>,
  differing?: Set<string>,
): Promise<Revision> {
  const entries = new Map<string, RevisionEntry>();
  const scripts: string[] = [];
  for (const record of await gitRecords(top, ['ls-tree', '-r', '-z', '--full-tree', commit])) {
    const tab = record.indexOf('\t');
    const [mode = '', , object = ''] = record.slice(0, tab).split(' ');
    const file = record.slice(tab + 1);
    entries.set(file, { kind: KINDS[mode] ?? 'file', object });
    if (mode.startsWith('100') && (differing?.has(file) ?? true) && (isScript(file) || file.endsWith('.json')))
      scripts.push(object);
  }
  const read = ({ object }: RevisionEntry): string => {
    if (!texts.has(object)) {
      const at = scripts.indexOf(object);
      const near = at < 0 ? [object] : scripts.slice(Math.max(at - NEIGHBOURS, 0), at + NEIGHBOURS);
      readBlobs(top, [...new Set(near.filter((each) => !texts.has(each)))], texts);
    }
    return texts.get(object) ?? '';
  };
  return { top, commit, entries, differing: differing ?? new Set(entries.keys()), read };
}

/** A commit for which the work tree stands in wherever it is the same. */
export async function readBesideWorkTree(top: string, commit: string): Promise<Revision> {
  const changed = await gitRecords(top, ['diff', '--name-only', '-z', '--no-renames', '--no-ext-diff', commit, '--']);
  return readRevision(top, commit, new Map(), new Set(changed));
}

/** Reads commits from git alone. A file that several hold is fetched once. */
export function revisionReader(top: string): (commit: string) => Promise<Revision> {
  const texts = new Map<string, string>();
  return (commit) => readRevision(top, commit, texts);
}
