import fs from 'node:fs';
import path from 'node:path';
import { LeafproofError } from '../model/errors.js';
import { type ProcessOptions, runProcess } from './process.js';

export interface GitOptions extends Pick<ProcessOptions, 'input' | 'isShielded' | 'signal'> {
  /** Exit codes other than 0 that are an answer, not a failure. */
  answers?: number[];
}

/** The arguments and environment for git in `cwd`. */
export function gitInvocation(cwd: string, args: string[]): { args: string[]; env: NodeJS.ProcessEnv } {
  // Inside a hook these name the hook's repository, and make git take `cwd` for the top of its work tree.
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, GIT_PREFIX: _prefix, ...env } = process.env;
  // A container's user rarely owns the checkout. Its Playwright config is executed anyway, so it is trusted already.
  const trust = ['-c', `safe.directory=${repositoryRoot(cwd) ?? cwd}`];
  // Reading must not take the index lock from the user's own git commands.
  return { args: [...trust, '--no-optional-locks', ...args], env };
}

export async function gitBytes(cwd: string, args: string[], { answers, ...options }: GitOptions = {}): Promise<Buffer> {
  const { args: words, env } = gitInvocation(cwd, args);
  const { code, stdout, stderr } = await runProcess('git', words, { ...options, cwd, env });
  if (code === 0 || (code !== null && answers?.includes(code))) return stdout;
  throw new LeafproofError('io', `git ${args[0]} failed in ${cwd}: ${stderr.trim()}`);
}

export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(cwd, args, options)).toString().trimEnd();
}

/** The records of a command that was given `-z`. */
export async function gitRecords(cwd: string, args: string[], options?: GitOptions): Promise<string[]> {
  return (await gitBytes(cwd, args, options)).toString().split('\0').filter(Boolean);
}

/** The top of the work tree that holds `folder`, if any. */
export function repositoryRoot(folder: string): string | undefined {
  if (fs.existsSync(path.join(folder, '.git'))) return folder;
  const parent = path.dirname(folder);
  return parent === folder ? undefined : repositoryRoot(parent);
}

export async function headCommit(folder: string): Promise<string | null> {
  return (await git(folder, ['rev-parse', '--verify', '--quiet', 'HEAD'], { answers: [1] })) || null;
}

/** Those of `files`, relative to `folder`, that git ignores. */
export async function ignoredAmong(folder: string, files: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  // 128 is for a path behind a link or inside a submodule; git has answered for those before it.
  return gitRecords(folder, ['check-ignore', '-z', '--stdin'], { input: files.join('\0'), answers: [1, 128] });
}
