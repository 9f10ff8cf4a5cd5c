// Commits that only a workspace has. Unlike an overlay, they keep links and modes. The user's repository is only read.
import fs from 'node:fs';
import path from 'node:path';
import { git, NO_HOOKS } from '../host/git.js';
import { relativePath } from '../model/paths.js';
import type { Workspace } from './workspace.js';

function commitTree({ top }: Workspace, tree: string, parent: string): Promise<string> {
  const author = ['-c', 'user.name=leafproof', '-c', 'user.email=leafproof@localhost'];
  return git(top, [...author, 'commit-tree', '--no-gpg-sign', '-p', parent, '-m', 'A version to test', tree]);
}

/** The user's work tree without its ignored files. If nothing is uncommitted, that is `head` itself. */
export async function commitWorkTree(workspace: Workspace, head: string): Promise<string> {
  await workspace.show({ commit: head });
  const { original, copy } = workspace.tree.mirror;
  const env = {
    GIT_INDEX_FILE: path.join(workspace.scratch, 'work-tree-index'),
    GIT_OBJECT_DIRECTORY: path.join(copy, '.git/objects'),
  };
  const index = path.resolve(original, await git(original, ['rev-parse', '--git-path', 'index']));
  if (fs.existsSync(index)) fs.cpSync(index, env.GIT_INDEX_FILE, { preserveTimestamps: true });
  const flags = [...NO_HOOKS, '-c', 'core.splitIndex=false', '-c', 'core.safecrlf=false'];
  await git(
    original,
    [...flags, 'add', '--all', '--', '.', ':(exclude,glob)**/node_module[s]/**', ':(exclude,glob)**/node_module[s]'],
    { env },
  );
  const tree = await git(original, [...flags, 'write-tree'], { env });
  return tree === (await git(copy, ['rev-parse', `${head}^{tree}`])) ? head : commitTree(workspace, tree, head);
}

/** `onto`, with `files` as `from` has them. Those are paths from the project root. */
export async function commitMixture(
  workspace: Workspace,
  onto: string,
  from: string,
  files: string[],
): Promise<string> {
  if (files.length === 0) return onto;
  const { top, project, scratch } = workspace;
  const env = { GIT_INDEX_FILE: path.join(scratch, 'mixture-index') };
  const input = files.map((file) => relativePath(top, path.join(project.root, file))).join('\0');
  const restore = ['restore', `--source=${from}`, '--staged', '--pathspec-from-file=-', '--pathspec-file-nul'];
  await git(top, [...NO_HOOKS, 'read-tree', onto], { env });
  await git(top, [...NO_HOOKS, '--literal-pathspecs', ...restore], { env, input });
  return commitTree(workspace, await git(top, [...NO_HOOKS, 'write-tree'], { env }), onto);
}
