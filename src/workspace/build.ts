// Runs the `build` setting, once for each version of the product code.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { eachPaced } from '../host/pace.js';
import { configPath } from '../host/playwright.js';
import { runSupervised } from '../host/process/supervised.js';
import { relativePath } from '../model/paths.js';
import { type Problem, wholeFile } from '../model/problem.js';
import { digestOf } from './tree/snapshot.js';
import { isNodeModules } from './tree/walk.js';
import type { Workspace } from './workspace.js';

const KEPT_BYTES = 1 << 16;

/** Equal for two versions that differ only in tests. */
async function productDigest({ tree, top, project }: Workspace, isTest: (file: string) => boolean): Promise<string> {
  const hash = createHash('sha1');
  await eachPaced(tree.settled, ([file, state]) => {
    const absolute = path.join(top, file);
    if (state.kind === 'folder' || file.split(path.sep).some(isNodeModules)) return;
    if (!isTest(relativePath(project.root, absolute))) hash.update(`${file}\0${state.content ?? digestOf(absolute)}\0`);
  });
  return hash.digest('hex');
}

/** Makes each of `files` in `to` what it is in `from`, where it may be missing. */
function transfer(files: string[], from: string, to: string): Promise<void> {
  return eachPaced(files, (file) => {
    const [source, target] = [path.join(from, file), path.join(to, file)];
    const stats = fs.lstatSync(source, { throwIfNoEntry: false });
    // The folder may hold this version's tests.
    if (stats?.isDirectory() && fs.lstatSync(target, { throwIfNoEntry: false })?.isDirectory()) return;
    fs.rmSync(target, { recursive: true, force: true });
    if (stats?.isDirectory()) fs.mkdirSync(target, { recursive: true });
    else if (stats) fs.cpSync(source, target, { verbatimSymlinks: true, preserveTimestamps: true });
  });
}

/** Runs the `build` setting, whatever was built before. */
export async function runBuild(workspace: Workspace): Promise<Problem | undefined> {
  const { root, config, settings, env = process.env, signal, onProgress } = workspace.project;
  if (settings.build === undefined) return undefined;
  onProgress?.('Building');
  const options = { cwd: root, env, input: '', keepBytes: KEPT_BYTES, shell: true, signal };
  const { exit, stdout, stderr } = await runSupervised(settings.build, [], options);
  if (exit === 0) return undefined;
  return {
    kind: 'run-error',
    ...wholeFile(relativePath(root, configPath(config))),
    cause: `the build ended with ${typeof exit === 'number' ? `exit code ${exit}` : exit}`,
    detail: [stdout, stderr]
      .map((stream) => workspace.shownOutput(stream.toString()))
      .filter(Boolean)
      .join('\n'),
    remedy: 'Fix the build, or the `build` setting.',
  };
}

/**
 * Makes the version just shown runnable, and gives a problem if that fails. `isTest` names the files, from the project
 * root, whose changes need no new build.
 */
export async function build(
  workspace: Workspace,
  isTest: (file: string) => boolean = () => false,
): Promise<Problem | undefined> {
  const { tree, top, scratch, project } = workspace;
  if (project.settings.build === undefined) return undefined;
  workspace.isUsed = true;
  const store = path.join(scratch, `build-${await productDigest(workspace, isTest)}`);
  const kept = workspace.builds.get(store);
  if (kept) {
    await transfer(kept, store, top);
    return undefined;
  }
  const problem = await runBuild(workspace);
  if (problem) return problem;
  const { entries: output } = await tree.changesSince(tree.settled);
  // A build that writes among the tests may read them too, so its output serves no other version.
  if (output.some((file) => isTest(relativePath(project.root, path.join(top, file))))) return undefined;
  await transfer(output, top, store);
  workspace.builds.set(store, output);
  return undefined;
}
