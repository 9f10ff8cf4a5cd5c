import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { git, ignoredAmong, repositoryRoot } from '../../host/git.js';
import { ancestors, holds } from '../../model/paths.js';
import { realPath } from './mirror.js';

/** The top of the repository that `folder` is part of. One that merely lies around it does not count. */
export async function owningRepository(folder: string): Promise<string | undefined> {
  const top = repositoryRoot(folder);
  if (!top) return undefined;
  try {
    const tracked = await git(folder, ['ls-files', '--', ':(glob)*']);
    if (tracked || top === folder) return top;
    if (top === realPath(os.homedir())) return undefined;
    return (await ignoredAmong(top, [path.relative(top, folder)])).length > 0 ? undefined : top;
  } catch {
    // Git is not installed, or .git names a repository that is not on this machine.
    return undefined;
  }
}

function isWorkspaceRoot(folder: string): boolean {
  if (fs.existsSync(path.join(folder, 'pnpm-workspace.yaml'))) return true;
  const manifest = path.join(folder, 'package.json');
  return fs.existsSync(manifest) && /"workspaces"\s*:\s*[[{]/.test(fs.readFileSync(manifest, 'utf8'));
}

/** The folder to copy: the project's repository, else its workspace, else itself; widened to hold the config. */
export function rootToCopy(projectRoot: string, configDir: string, repository: string | undefined): string {
  const root = repository ?? ancestors(projectRoot).find(isWorkspaceRoot) ?? projectRoot;
  return ancestors(root).find((folder) => holds(folder, configDir)) ?? root;
}
