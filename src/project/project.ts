import fs from 'node:fs';
import path from 'node:path';
import { isFolder } from '../host/files.js';
import { type ConfigLocation, type ListingOptions, locateConfig } from '../host/playwright.js';
import type { BaselineEntry } from '../model/baseline.js';
import { LeafproofError } from '../model/errors.js';
import type { Leaf } from '../model/inventory.js';
import { type Constants, laneNamed } from '../model/lanes.js';
import { holds, isWithin, relativePath } from '../model/paths.js';
import type { Settings } from '../model/settings.js';
import type { Story } from '../model/verdict.js';
import { readBaseline, readSettings } from './own-files.js';

/** What every check takes. Relative paths are from `projectRoot`. These override leafproof.config.json. */
export interface ProjectOptions {
  /** The base of every path in the result. Default: the current folder. */
  projectRoot?: string;
  /** The Playwright config, or its folder. */
  config?: string;
  /** The only files and folders whose tests are owed. */
  paths?: string[];
  /** Reject loops, tables and computed titles too. */
  literalOnly?: boolean;
  /** Take unresolved files' tests from Playwright's own listing, which loads the spec files. */
  allowDynamic?: boolean;
  /** A Markdown story. Each of its acceptance criteria must be named by a proven test. */
  story?: string;
  /** Whether to use the cache of parsed specs. Default: true. */
  cache?: boolean;
  /** The environment of the Playwright processes. Default: this process's. */
  env?: NodeJS.ProcessEnv;
  /** Ends the processes that the check started, and rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (text: string) => void;
}

/** The options, checked and merged with the settings. */
export interface Project extends Pick<ProjectOptions, 'env' | 'signal' | 'onProgress'> {
  root: string;
  config: ConfigLocation;
  settings: Settings;
  /** Relative to the root, with `/`. */
  paths: string[];
  story?: Story;
  /** The baseline, and what a change under review adds to it. */
  waivers: { baseline?: BaselineEntry[]; isChanged?: (test: Pick<Leaf, 'file' | 'titlePath'>) => boolean };
  /** In a lane: the variables that are constant in the source. */
  constants?: Constants;
  literalOnly: boolean;
  allowDynamic: boolean;
  cache: boolean;
}

export function realRoot(named = '.'): string {
  if (!isFolder(named)) throw new LeafproofError('usage', `The project root ${named} is not a folder.`);
  return fs.realpathSync.native(path.resolve(named));
}

/** A path that is spelt wrongly would owe nothing, so it is refused. */
function owedPaths(root: string, named: string): string[] {
  const absolute = path.resolve(root, named);
  if (!fs.existsSync(absolute)) throw new LeafproofError('usage', `${named} does not exist in ${root}.`);
  // Playwright names a spec through a linked testDir, and follows no other link, so both spellings are owed.
  const [asGiven, real] = [relativePath(root, absolute), relativePath(root, fs.realpathSync.native(absolute))];
  const outsideOnlyAsGiven = !isWithin(asGiven, '.') && isWithin(real, '.');
  return asGiven === real || outsideOnlyAsGiven ? [real] : [asGiven, real];
}

export async function openProject(options: ProjectOptions & { lane?: string }): Promise<Project> {
  const root = realRoot(options.projectRoot);
  const settings = await readSettings(root);
  if (options.lane !== undefined) laneNamed(settings, options.lane);
  const config = locateConfig(root, options.config ?? settings.config);
  if (!holds(root, config.dir))
    throw new LeafproofError('usage', `The config is outside the project root. Pass --project-root ${config.dir}`);
  const literalOnly = options.literalOnly ?? (!options.allowDynamic && settings.literalOnly === true);
  const allowDynamic = options.allowDynamic ?? (!options.literalOnly && settings.allowDynamic === true);
  if (literalOnly && allowDynamic)
    throw new LeafproofError('usage', 'literal-only and allow-dynamic exclude each other.');
  const { env, signal, onProgress, cache = true } = options;
  const paths = (options.paths ?? []).flatMap((named) => owedPaths(root, named));
  // The Markdown parser loads only for a story.
  const story =
    options.story === undefined ? undefined : (await import('./story/criteria.js')).readStory(root, options.story);
  return {
    root,
    config,
    settings,
    paths,
    story,
    waivers: { baseline: await readBaseline(root) },
    literalOnly,
    allowDynamic,
    cache,
    env,
    signal,
    onProgress,
  };
}

/** How to start Playwright for this project. */
export function playwrightIn({ root, config, env, signal }: Project): ListingOptions {
  return { cwd: root, config, env, signal };
}
