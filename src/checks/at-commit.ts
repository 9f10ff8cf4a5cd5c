// `diff` and `run --since` of a commit that is not checked out, for a caller that makes the commits itself.
import { gitRecords } from '../host/git.js';
import { configPath } from '../host/playwright.js';
import { LeafproofError } from '../model/errors.js';
import { relativePath } from '../model/paths.js';
import { wholeFile } from '../model/problem.js';
import type { Verdict } from '../model/verdict.js';
import type { Project } from '../project/project.js';
import { verdictOf } from '../reconcile/verdict.js';
import { build } from '../workspace/build.js';
import { type Workspace, withWorkspace } from '../workspace/workspace.js';
import { type DiffOptions, diff } from './review.js';
import { run } from './run.js';

/** Settings or a config that do not load are a fault of the commit shown, so they give a verdict. */
async function checkShown(
  workspace: Workspace,
  check: (options: DiffOptions) => Promise<Verdict>,
  since: string,
): Promise<Verdict> {
  const { root, env, signal, cache } = workspace.project;
  const config = configPath(workspace.project.config);
  try {
    return await check({ projectRoot: root, config, env, signal, cache, since });
  } catch (error) {
    signal?.throwIfAborted();
    if (!(error instanceof LeafproofError) || error.code === 'io') throw error;
    const [cause, detail] = ['the suite cannot be read', workspace.shownOutput(error.message)];
    return verdictOf({ problems: [{ kind: 'run-error', ...wholeFile(relativePath(root, config)), cause, detail }] });
  }
}

/** A new document takes nothing from a test, and telling so needs no start of Playwright. */
async function onlyAddsDocuments({ original }: Workspace, since: string, commit: string): Promise<boolean> {
  const fields = await gitRecords(original.root, ['diff-tree', '-r', '-z', '--name-status', since, commit]);
  return fields.every((field, index) => (index % 2 === 0 ? field === 'A' : field.endsWith('.md')));
}

/** What `diff --since` says of `commit`, which may then be the version that `workspace` shows. */
export async function diffAt(workspace: Workspace, commit: string, since: string): Promise<Verdict> {
  if (await onlyAddsDocuments(workspace, since, commit)) return verdictOf({ static: true });
  await workspace.show({ commit });
  return checkShown(workspace, diff, since);
}

/** What `run --since` says of `commit`, once it is built. */
export function runAt(project: Project, commit: string, since: string): Promise<Verdict> {
  return withWorkspace(project, async (workspace) => {
    await workspace.show({ commit });
    const unbuilt = await build(workspace);
    return unbuilt ? verdictOf({ problems: [unbuilt] }) : checkShown(workspace, run, since);
  });
}
