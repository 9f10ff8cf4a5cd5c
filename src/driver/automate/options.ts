import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { openProject, type Project } from '../../project/project.js';
import { readStory } from '../../project/story/criteria.js';
import type { AgentChoice } from '../agents/create-agent.js';
import { refuse } from '../messages.js';
import { insideProject, withoutRootMark } from '../paths.js';
import { loadTeaConfig, type TeaConfig } from '../tea/config.js';
import { type Guidance, loadGuidance } from '../tea/guidance.js';
import {
  checkpointPath,
  type Mode,
  type ModeChoice,
  type Operation,
  type RunScope,
  runIdentity,
  selectMode,
} from '../tea/mode.js';
import { type Checkpoint, modeOf, readCheckpoint } from './checkpoint.js';

/** The flags of `leafproof automate`. Relative paths are from `projectRoot`. */
export interface AutomateOptions extends AgentChoice {
  request?: string;
  mode?: Mode;
  /** Default: `resume` if `checkpoint` exists, else `create`. */
  operation?: Operation;
  story?: string;
  targets?: string[];
  checkpoint?: string;
  projectRoot?: string;
  config?: string;
  projectSkill?: boolean;
  skillRoot?: string;
  evidenceDir?: string;
  /** A file that also gets the result. */
  json?: string;
  retries?: number;
  /** Default: true. */
  literalOnly?: boolean;
  /** In expand mode, whether the new tests must notice faults in the targets. Default: true. */
  mutate?: boolean;
  signal?: AbortSignal;
  /** Called with a line for each decision and step. */
  log?: (line: string) => void;
}

/** A request, checked and resolved against the project, before any agent starts. */
export interface ResolvedOptions extends ModeChoice {
  id: string;
  request: string;
  operation: Operation;
  project: Project;
  targets: string[];
  checkpointFile: string;
  /** The one to go on with, for every operation but Create. */
  existing?: Checkpoint;
  tea: TeaConfig;
  guidance: Guidance;
  literalOnly: boolean;
  mutate: boolean;
  retries: number;
}

const MAX_REQUEST_LENGTH = 100_000;

/** A checkpoint keeps its scope: naming another story or other targets is a mistake, not an override. */
function scopeOf(root: string, options: Partial<RunScope>, existing?: Checkpoint): RunScope {
  const resolve = (story: string | null | undefined, targets: string[]): RunScope => ({
    story: story ? insideProject(root, withoutRootMark(story), 'story', true) : undefined,
    targets: [...new Set(targets.map((target) => insideProject(root, target, 'target', true)))],
  });
  const given = resolve(options.story, options.targets ?? []);
  if (!existing) return given;
  const { cli_story, storyFile, cli_targets } = existing.fields;
  const kept = resolve(cli_story ?? storyFile ?? given.story, cli_targets ?? given.targets);
  if ((given.story && given.story !== kept.story) || given.targets.some((target) => !kept.targets.includes(target)))
    refuse(
      `${existing.file} is about another story or other targets. Leave out --story and --target, or use --operation create.`,
    );
  return kept;
}

export async function resolveOptions(options: Omit<AutomateOptions, keyof AgentChoice>): Promise<ResolvedOptions> {
  const { projectRoot, config, signal, retries = 0, literalOnly = true } = options;
  const project = await openProject({ projectRoot, config, signal });
  const { root } = project;
  const words = options.request?.trim() ?? '';
  const named = options.checkpoint && insideProject(root, options.checkpoint, 'checkpoint');
  const operation = options.operation ?? (named && fs.existsSync(path.join(root, named)) ? 'resume' : 'create');
  if (!words && !options.story && !options.targets?.length && !(named && operation !== 'create'))
    refuse('Give a request, a --story, a --target or an existing --checkpoint.');
  if (words.length > MAX_REQUEST_LENGTH) refuse('The request is longer than 100,000 characters.');
  if (operation === 'edit' && !words) refuse('Edit needs instructions: give them as the request.');
  if (![0, 1, 2, 3].includes(retries)) refuse('--retries must be 0 to 3.');
  if (retries > 0 && operation !== 'validate') refuse('--retries is only for Validate; generation requires 0.');

  const tea = loadTeaConfig(root);
  const wanted = { explicit: options.mode, request: words };
  const usualFile = (): string =>
    checkpointPath(tea.test_artifacts, selectMode(wanted).mode, runIdentity(scopeOf(root, options)));
  const checkpointFile = named || insideProject(root, usualFile(), 'checkpoint');
  const existing = operation === 'create' ? undefined : readCheckpoint(root, checkpointFile);
  const { mode, modeSelection } = selectMode({ ...wanted, checkpoint: existing && modeOf(existing) });
  const { story, targets } = scopeOf(root, options, existing);
  if (mode === 'red' && operation === 'create' && !story) refuse('Red mode needs --story.');
  if (!checkpointFile.endsWith('.md') || [story, ...targets].includes(checkpointFile))
    refuse(`The checkpoint ${checkpointFile} must be a Markdown file of its own.`);

  return {
    id: randomUUID(),
    request: words || (existing?.fields.cli_request ?? ''),
    mode,
    modeSelection,
    operation,
    // Only red mode traces criteria, so only it needs the story to have any.
    project: { ...project, story: story === undefined ? undefined : storyFor(mode, root, story) },
    targets,
    checkpointFile,
    existing,
    tea,
    guidance: loadGuidance(root, mode, tea, options),
    literalOnly,
    mutate: mode === 'expand' && options.mutate !== false,
    retries,
  };
}

function storyFor(mode: Mode, root: string, file: string): Project['story'] {
  try {
    return readStory(root, file);
  } catch (error) {
    if (mode === 'red' || !fs.statSync(path.join(root, file)).isFile()) throw error;
    return { file, criteria: [] };
  }
}
