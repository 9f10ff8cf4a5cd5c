// Makes commits and moves refs with plumbing, so that no work tree or index of the user's is touched.
import path from 'node:path';
import { git, gitRecords, NO_HOOKS } from './git.js';

export interface CommitEntry {
  id: string;
  subject: string;
  body: string;
}

/** For a passing index, which must start no hook or watcher and leave no file in the repository. */
const PLAIN_INDEX = [
  ...NO_HOOKS,
  '--literal-pathspecs',
  ...['core.fsmonitor', 'core.splitIndex', 'core.sparseCheckout', 'advice.addIgnoredFile'].flatMap((name) => [
    '-c',
    `${name}=false`,
  ]),
];

export async function refValue(top: string, ref: string): Promise<string | undefined> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`];
  return (await git(top, args, { answers: [1] })) || undefined;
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

/**
 * The tree of `parent` with `files` as they now are in `top`, a copy of the work tree. Its index goes in `scratch`.
 * @throws LeafproofError for a file that git ignores, or that is in a submodule.
 */
export async function treeWithFiles(
  gitDir: string,
  parent: string,
  { top, scratch }: { top: string; scratch: string },
  files: string[],
): Promise<string> {
  const env = { GIT_DIR: gitDir, GIT_WORK_TREE: top, GIT_INDEX_FILE: path.join(scratch, 'index') };
  const run = (args: string[], input?: string): Promise<string> => git(top, [...PLAIN_INDEX, ...args], { env, input });
  await run(['read-tree', parent]);
  // Given no path, git would add everything.
  if (files.length > 0) await run(['add', '--pathspec-from-file=-', '--pathspec-file-nul'], files.join('\0'));
  return run(['write-tree']);
}

/** The commit and whole message of each ref below `prefix`, by the ref's name. */
export async function commitsAtRefs(
  top: string,
  prefix: string,
): Promise<Map<string, { commit: string; message: string }>> {
  const records = await gitRecords(top, [
    'for-each-ref',
    '--format=%00%(refname)%0a%(objectname)%0a%(contents)',
    prefix,
  ]);
  return new Map(
    records.map((record) => {
      const [ref = '', commit = '', ...lines] = record.trimEnd().split('\n');
      return [ref, { commit, message: `${lines.join('\n')}\n` }];
    }),
  );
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

/** All that the commits in `range` bring: their messages, the names of their files, and the lines that they add. */
export async function textAddedIn(top: string, range: string): Promise<string> {
  const plain = ['--text', '--no-textconv', '--no-ext-diff', '--no-color', '--diff-merges=first-parent'];
  // Messages are indented by one space, so that none of their lines is taken for a removed one.
  const log = await git(top, ['log', '--format=%w(0,1,1)%B', '--unified=0', ...plain, range, '--']);
  const lines = log.split('\n').filter((line) => !/^(-|@@)/.test(line));
  return lines.map((line) => line.replace(/^[+ ]/, '')).join('\n');
}

/** Whether a file of the commit, other than a `.env`, holds the text. Of several lines, only the longest is looked for. */
export async function holdsText(top: string, commit: string, text: string): Promise<boolean> {
  const [longestLine] = text.split('\n').sort((a, b) => b.length - a.length);
  const search = ['grep', '-lF', '-f', '-', commit, '--', ':(glob,exclude)**/.env'];
  return (await git(top, search, { input: longestLine, answers: [1] })) !== '';
}

export async function isAncestor(top: string, ancestor: string, commit: string): Promise<boolean> {
  return (await git(top, ['merge-base', ancestor, commit], { answers: [1] })) === ancestor;
}
