import fs from 'node:fs';
import path from 'node:path';
import { LeafproofError } from '../model/errors.js';
import { ancestors } from '../model/paths.js';
import { type ProcessOptions, runProcess } from './process/run.js';

interface GitOptions extends Pick<ProcessOptions, 'input' | 'isShielded' | 'signal'> {
  /** Exit codes other than 0 that are an answer, not a failure. */
  answers?: number[];
  /** Laid over the environment. */
  env?: NodeJS.ProcessEnv;
}

export const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];

const LOCATION = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|PREFIX)$/;

/** Git sets these variables for a hook. They would lead a command in any folder to the hook's repository. */
export function withoutGitLocation(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !LOCATION.test(name)));
}

/** As git reads a path on stdin, or a value in a config file. */
export function quotedForGit(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

/** The arguments and environment for git in `cwd`. */
export function gitInvocation(cwd: string, args: string[]): { args: string[]; env: NodeJS.ProcessEnv } {
  // A container's user rarely owns the checkout. Its Playwright config is executed anyway, so it is trusted already.
  const trust = ['-c', `safe.directory=${repositoryRoot(cwd) ?? cwd}`];
  // Reading must not take the index lock from the user's own git commands.
  return { args: [...trust, '--no-optional-locks', ...args], env: withoutGitLocation(process.env) };
}

async function gitBytes(cwd: string, args: string[], { answers, ...options }: GitOptions = {}): Promise<Buffer> {
  const { args: words, env } = gitInvocation(cwd, args);
  const { code, stdout, stderr } = await runProcess('git', words, { ...options, cwd, env: { ...env, ...options.env } });
  if (code === 0 || (code !== null && answers?.includes(code))) return stdout;
  const command = args.find((word) => /^[a-z][a-z-]*$/.test(word));
  throw new LeafproofError('io', `git ${command} failed in ${cwd}: ${stderr.trim()}`);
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
  return ancestors(folder).find((above) => fs.existsSync(path.join(above, '.git')));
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
