// Makes commits and moves refs with plumbing, so that no work tree or index of the user's is touched.
import { git, gitRecords } from './git.js';

export interface CommitEntry {
  id: string;
  subject: string;
  body: string;
}

export async function refValue(top: string, ref: string): Promise<string | undefined> {
  return (
    (await git(top, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`], { answers: [1] })) ||
    undefined
  );
}

/** A git that is killed while it holds a ref's lock leaves the lock, and every later update fails. */
export async function updateRef(top: string, ...args: string[]): Promise<void> {
  await git(top, ['update-ref', ...args], { isShielded: true });
}

/** Oldest first. */
export async function commitsIn(top: string, range: string): Promise<CommitEntry[]> {
  const records = await gitRecords(top, ['log', '-z', '--reverse', '--topo-order', '--format=%H%n%s%n%b', range, '--']);
  return records.map((record) => {
    const [id = '', subject = '', ...body] = record.split('\n');
    return { id, subject, body: body.join('\n') };
  });
}

export function commitTree(top: string, tree: string, parents: string[], message: string): Promise<string> {
  return git(top, ['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])], { input: message });
}

/** The tree that merging two commits gives, or the files in which they conflict. */
export async function mergeTrees(
  top: string,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs];
  const [tree = '', ...conflicts] = await gitRecords(top, args, { answers: [1] });
  return { tree, conflicts };
}

export async function isAncestor(top: string, ancestor: string, commit: string): Promise<boolean> {
  return (await git(top, ['merge-base', ancestor, commit], { answers: [1] })) === ancestor;
}
