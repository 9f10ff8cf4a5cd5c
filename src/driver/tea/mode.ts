import { hash } from 'node:crypto';
import path from 'node:path';
import { LeafproofError } from '../../model/errors.js';

export type Mode = 'red' | 'expand';
export type Operation = 'create' | 'resume' | 'validate' | 'edit';

export interface ModeChoice {
  mode: Mode;
  modeSelection: 'checkpoint' | 'explicit' | 'request' | 'entry-default';
}

export type RunScope = { story?: string; targets: string[] };

export interface RunIdentity {
  storyKey?: string;
  runKey: string;
  runScope: string;
}

type Wording = Record<Mode, string>;

const MODES: Mode[] = ['red', 'expand'];
const MAX_SLUG = 64;
const BY_NAME: Wording = { red: 'red mode', expand: 'expand mode' };
const BY_PHRASE: Wording = {
  red: 'ATDD|TDD red|write acceptance tests|acceptance test scaffolds|acceptance tests before implementation',
  expand: 'coverage expansion|expand (test )?coverage|tests for (existing|implemented) code|automation',
};
const BY_TOPIC: Wording = { red: 'acceptance tests?', expand: 'coverage' };

function modesIn(request: string, wording: Wording): Mode[] {
  const text = request.replace(/\s+/g, ' ');
  return MODES.filter((mode) => new RegExp(`\\b(${wording[mode]})\\b`, 'i').test(text));
}

function conflict(first: string, second: string): LeafproofError {
  return new LeafproofError('usage', `Conflicting modes: ${first}, but ${second}. Ask for one mode.`);
}

export function selectMode(given: { checkpoint?: Mode; explicit?: Mode; request: string }): ModeChoice {
  const { checkpoint, explicit, request } = given;
  if (checkpoint) {
    if (explicit && explicit !== checkpoint) throw conflict(`--mode is ${explicit}`, `the checkpoint is ${checkpoint}`);
    return { mode: checkpoint, modeSelection: 'checkpoint' };
  }
  const named = modesIn(request, BY_NAME);
  if (explicit) {
    const other = named.find((mode) => mode !== explicit);
    if (other) throw conflict(`--mode is ${explicit}`, `the request says "${other} mode"`);
    return { mode: explicit, modeSelection: 'explicit' };
  }
  if (named.length > 1) throw conflict('the request says "red mode"', 'also "expand mode"');
  const clearest = [named, modesIn(request, BY_PHRASE), modesIn(request, BY_TOPIC)].find((modes) => modes.length > 0);
  const [mode, rival] = clearest ?? [];
  return mode && !rival ? { mode, modeSelection: 'request' } : { mode: 'expand', modeSelection: 'entry-default' };
}

function slugOf(targets: string[]): string {
  const names = [...new Set(targets)].sort().join('\n');
  const slug = (names.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['root']).join('-');
  if (slug.length <= MAX_SLUG) return slug;
  return `${[...slug].slice(0, MAX_SLUG - 9).join('')}-${hash('sha256', names).slice(0, 8)}`;
}

export function runIdentity({ story, targets }: RunScope): RunIdentity {
  if (story) {
    const storyKey = path.posix.basename(story).replace(/\.md$/i, '');
    return { storyKey, runKey: `story-${storyKey}`, runScope: 'story' };
  }
  if (targets.length > 0) return { runKey: `target-${slugOf(targets)}`, runScope: 'target' };
  return { runKey: 'system', runScope: 'system' };
}

export function checkpointPath(testArtifacts: string, mode: Mode, identity: RunIdentity): string {
  return mode === 'red'
    ? path.posix.join(testArtifacts, 'atdd', `atdd-checklist-${identity.storyKey ?? identity.runKey}.md`)
    : path.posix.join(testArtifacts, 'automate', `automation-summary-${identity.runKey}.md`);
}
