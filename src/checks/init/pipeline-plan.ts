import fs from 'node:fs';
import path from 'node:path';
import { textIfPlain } from '../../host/files.js';
import { git, repositoryRoot } from '../../host/git.js';
import { configPath } from '../../host/playwright.js';
import { LeafproofError } from '../../model/errors.js';
import { SETTINGS_FILE } from '../../model/own-files.js';
import { ancestors, holds, relativePath } from '../../model/paths.js';
import type { Project } from '../../project/project.js';
import { PIPELINE_FILES, type PipelinePlan, PLAIN_PLAN, type Platform, pipelineText } from './pipeline.js';

const ACTION = 'node_modules/leafproof';
const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'package-lock.json': 'npm' } as const;

/** What the repository says about how to run its tests. `named` is the config that the user named. */
export async function planPipeline({ root, settings, ...project }: Project, named?: string): Promise<PipelinePlan> {
  const top = repositoryRoot(root) ?? root;
  const folders = ancestors(project.config.dir).filter((folder) => holds(top, folder));
  const nearest = (name: string): string | undefined =>
    folders.find((folder) => fs.existsSync(path.join(folder, name)));
  const [lock, packageManager = 'npm without a lock file'] =
    Object.entries(LOCK_FILES).find(([name]) => nearest(name)) ?? [];
  const installed = nearest(lock ?? 'package.json') ?? root;
  // Tests that are a package of their own run from there, unless the root's settings apply to them.
  const base = holds(root, installed) && !fs.existsSync(path.join(root, SETTINGS_FILE)) ? installed : root;
  const head = await git(root, ['symbolic-ref', '--short', 'refs/remotes/origin/HEAD']).catch(() => '');
  return {
    ...PLAIN_PLAN,
    lanes: Object.keys(settings.lanes ?? {}),
    branch: head.trim().replace(/^origin\//, '') || PLAIN_PLAN.branch,
    packageManager,
    folder: relativePath(top, base),
    installIn: relativePath(top, installed),
    action: `./${relativePath(top, path.join(nearest(ACTION) ?? installed, ACTION))}`,
    config: (named ?? settings.config) && relativePath(base, configPath(project.config)),
  };
}

export interface NewPipeline {
  platform: Platform;
  plan: PipelinePlan;
}

/** The plan for a pipeline that is to be written into the project. */
export async function newPipeline(
  project: Project,
  options: { config?: string; platform?: string; shards?: number },
): Promise<NewPipeline> {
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
  if ((repositoryRoot(project.root) ?? project.root) !== project.root)
    refuse("A pipeline lives at the repository's root. Run this there, and name the config with --config.");
  if (!project.config.file && plan.lanes.length === 0)
    refuse('There is no Playwright config here. Name it with --config.');
  const file = PIPELINE_FILES[platform];
  if (has(file) && textIfPlain(path.join(project.root, file)) !== pipelineText(platform, { ...plan, shards }))
    refuse(`${file} exists, and the ci workflow will not replace it.`);
  return { platform, plan: { ...plan, shards } };
}
