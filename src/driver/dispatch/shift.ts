import fs from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../../host/atomic-write.js';
import { git, gitRecords } from '../../host/git.js';
import { messageOf } from '../../model/errors.js';
import type { Manifest } from '../../model/manifest.js';
import { relativePath } from '../../model/paths.js';
import { furnishCheckout } from '../../workspace/tree/checkout.js';
import { envInCopy } from '../../workspace/tree/environment.js';
import { inCopy } from '../../workspace/tree/paths.js';
import { manifestFile, readManifest } from '../agents/manifest.js';
import type { Context } from './context.js';
import type { Place } from './prompts.js';

/** What an agent left in its worktree. */
export interface Shift {
  folder: string;
  /** Its manifest and the git tree of its files, or why there are none. */
  outcome: { manifest: Manifest; tree: string; changed: string[] } | { fault: string };
  remove(): Promise<void>;
}

/** What the worktree was furnished with is not the agent's work, whether or not git ignores it. */
async function changedFiles(folder: string, commit: string, furnished: Set<string>): Promise<string[]> {
  const [edited, added] = await Promise.all([
    gitRecords(folder, ['diff', '--name-only', '-z', '--no-renames', commit, '--']),
    gitRecords(folder, ['ls-files', '-z', '--others', '--exclude-standard', '--exclude=node_modules']),
  ]);
  return [...new Set([...edited, ...added.filter((file) => !furnished.has(file))])];
}

async function readOutcome(
  folder: string,
  { root, manifestPath }: Place,
  commit: string,
  furnished: Set<string>,
): Promise<Shift['outcome']> {
  const manifest = readManifest(manifestPath, 'the agent');
  fs.rmSync(manifestPath);
  const changed = await changedFiles(folder, commit, furnished);
  const listed = manifest.files.map((file) => relativePath(folder, path.resolve(root, file)));
  const [untouched, unlisted] = [
    listed.find((file) => !changed.includes(file)),
    changed.find((file) => !listed.includes(file)),
  ];
  if (untouched) return { fault: `its manifest lists ${untouched}, which it did not change` };
  if (unlisted) return { fault: `it changed ${unlisted}, which its manifest does not list` };
  await git(folder, ['update-index', '--add', '--remove', '-z', '--stdin'], {
    input: changed.map((file) => `${file}\0`).join(''),
  });
  return { manifest, changed, tree: await git(folder, ['write-tree']) };
}

/** Runs one agent in a new git worktree at `commit`. The worktree stays until it is removed, or the dispatch ends. */
export async function runShift(
  context: Context,
  worker: string,
  commit: string,
  promptFor: (place: Place) => string,
): Promise<Shift> {
  const { top, project, agent, journal, workId, worktrees } = context;
  const mirror = await worktrees.add(commit);
  const folder = mirror.copy;
  await furnishCheckout(top, folder);
  const furnished = new Set(await changedFiles(folder, commit, new Set()));

  const root = inCopy(mirror, project.root);
  const place = { workId, worker, root, manifestPath: path.join(root, manifestFile('dispatch')) };
  const prompt = promptFor(place);
  const { signal } = project;
  const run = await agent.run({ ...place, prompt, cwd: root, mapEnv: (env) => envInCopy(env, mirror), signal });
  const record = path.join(journal.folder, 'attempts', `${encodeURIComponent(worker)}-${Date.now()}.json`);
  writeAtomically(record, agent.redact(JSON.stringify({ prompt, ...run }, null, 2)));
  const outcome = run.failure
    ? { fault: run.failure.message }
    : await readOutcome(folder, place, commit, furnished).catch((error) => ({ fault: messageOf(error) }));
  return { folder, outcome, remove: () => worktrees.remove(folder) };
}
