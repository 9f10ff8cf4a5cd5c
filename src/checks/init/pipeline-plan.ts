import fs from 'node:fs';
import path from 'node:path';
import { git, repositoryRoot } from '../../host/git.js';
import { configPath } from '../../host/playwright.js';
import { ancestors, holds, relativePath } from '../../model/paths.js';
import type { Project } from '../../project/project.js';
import { LeafproofError } from '../../model/errors.js';
import { PIPELINE_FILES, PLAIN_PLAN, type PipelinePlan, type Platform } from './pipeline.js';

const ACTION = 'node_modules/leafproof';
const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'package-lock.json': 'npm' } as const;

/** What the repository says about how to run its tests. `named` is the config that the user named. */
export async function planPipeline({ root, settings, ...project }: Project, named?: string): Promise<PipelinePlan> {
  const top = repositoryRoot(root) ?? root;
  const folders = ancestors(root).filter((folder) => holds(top, folder));
  const nearest = (name: string): string | undefined => folders.find((folder) => fs.existsSync(path.join(folder, name)));
  const [lock, packageManager = 'npm'] = Object.entries(LOCK_FILES).find(([name]) => nearest(name)) ?? [];
  const head = await git(root, ['symbolic-ref', '--short', 'refs/remotes/origin/HEAD']).catch(() => '');
  return {
    ...PLAIN_PLAN,
    lanes: Object.keys(settings.lanes ?? {}),
    branch: head.trim().replace(/^origin\//, '') || PLAIN_PLAN.branch,
    packageManager,
    folder: relativePath(top, root),
    installIn: relativePath(top, (lock && nearest(lock)) ?? root),
    action: `./${relativePath(top, path.join(nearest(ACTION) ?? root, ACTION))}`,
    config: (named ?? settings.config) && relativePath(root, configPath(project.config)),
  };
}

export interface NewPipeline {
  platform: Platform;
  plan: PipelinePlan;
}

/** The plan for a pipeline that is to be written into the project. */
export async function newPipeline(project: Project, options: { config?: string; platform?: string; shards?: number }): Promise<NewPipeline> {
  const refuse = (message: string): never => {
    throw new LeafproofError('usage', message);
  };
  const plan = await planPipeline(project, options.config);
  const has = (file: string): boolean => fs.existsSync(path.join(project.root, file));
  const remote = await git(project.root, ['remote', 'get-url', 'origin']).catch(() => '');
  const isGitLab = !has('.github/workflows') && (has(PIPELINE_FILES.gitlab) || /^[^/]*(\/\/)?[^/]*gitlab/.test(remote));
  const { platform = isGitLab ? 'gitlab' : 'github', shards = plan.shards } = options;
  if (platform !== 'github' && platform !== 'gitlab') return refuse('--platform takes github or gitlab.');
  if (!Number.isInteger(shards) || shards < 2 || shards > 50) refuse('--shards takes a whole number from 2 to 50.');
  if (plan.folder !== '.') refuse("A pipeline lives at the repository's root. Run this there, and name the config with --config.");
  if (!project.config.file && plan.lanes.length === 0) refuse('There is no Playwright config here. Name it with --config.');
  if (has(PIPELINE_FILES[platform])) refuse(`${PIPELINE_FILES[platform]} exists, and the ci workflow will not replace it.`);
  return { platform, plan: { ...plan, shards } };
}
