import fs from 'node:fs';
import path from 'node:path';
import { ownFile } from '../../host/own-file.js';
import { LeafproofError } from '../../model/errors.js';
import { relativePath } from '../../model/paths.js';
import { refuse } from '../messages.js';
import { insideProject } from '../paths.js';
import type { TeaConfig } from './config.js';
import { type Customization, loadCustomization, SKILL_NAMES } from './customization.js';
import { configFiles, readText } from './layers.js';
import type { Mode } from './mode.js';

export interface Fragment {
  /** Absolute, since a worker runs in a copy of the project. */
  file: string;
  description: string;
  text?: string;
}

function csvRows(text: string): string[][] {
  return (text.match(/(?:"[^"]*"|[^\n])+/g) ?? [])
    .map((line) => [...`,${line}`.matchAll(/,\s*(?:"((?:[^"]|"")*)"|([^,]*))/g)])
    .map((cells) => cells.map(([, quoted, bare = '']) => (quoted?.replaceAll('""', '"') ?? bare).trim()))
    .filter((cells) => cells.some(Boolean));
}

/** The ids and tags of fragments about tools that the configuration turns off. */
function unusedTools(config: TeaConfig): string[] {
  const used = {
    'playwright-utils': config.tea_use_playwright_utils,
    'pactjs-utils': config.tea_use_pactjs_utils,
    'pact-mcp': config.tea_pact_mcp === 'mcp',
    'playwright-cli': ['auto', 'cli'].includes(config.tea_browser_automation),
  };
  return Object.entries(used).flatMap(([tool, isUsed]) => (isUsed ? [] : [tool]));
}

/** The core fragments, and the index for the rest. They are only named: their text runs to hundreds of kilobytes. */
function loadKnowledge(index: string, config: TeaConfig): Fragment[] {
  const folder = path.dirname(index);
  const [header = [], ...rows] = csvRows(readText(folder, index));
  const columns = header.map((name) => name.toLowerCase());
  if (!columns.includes('tier') || !columns.includes('fragment_file')) {
    throw new LeafproofError('config', `${index} needs the comma-separated columns tier and fragment_file.`);
  }
  const unused = unusedTools(config);
  const core = rows.flatMap((row) => {
    const cell = (name: string): string => row[columns.indexOf(name)] ?? '';
    if ([cell('id'), ...cell('tags').split(/\s*,\s*/)].some((tag) => unused.includes(tag))) return [];
    if (cell('tier').toLowerCase() !== 'core') return [];
    const named = cell('fragment_file');
    // Indexes name a fragment with or without the leading `knowledge/`.
    const file = [named, named.replace(/^knowledge\//, '')].map((name) => path.join(folder, name)).find(fs.existsSync);
    if (!named || !file) throw new LeafproofError('config', `${index} lists the missing fragment "${named}".`);
    return [{ file, description: cell('description') }];
  });
  return [...core, { file: index, description: 'The index of all fragments' }];
}

export interface Guidance extends Customization {
  config: TeaConfig;
  /** `folder` is absolute, and absent for leafproof's own skill, which is inlined whole. */
  skill: { text: string; folder?: string };
  knowledge: Fragment[];
  /** The folders of the skill and its knowledge. */
  readable: string[];
  /** Every configuration, skill and fact file in use, relative to the project root. */
  inputs: string[];
}

interface SkillOptions {
  projectSkill?: boolean;
  skillRoot?: string;
}

const SKILL_HOMES = ['.claude/skills', '.agents/skills', 'skills', '_bmad/tea/workflows/testarch'];

const INDEXES = ['resources/tea-index.csv', '../bmod-tea/knowledge/tea-index.csv'];

function chosenSkill(root: string, mode: Mode, { projectSkill, skillRoot }: SkillOptions): string | undefined {
  if (skillRoot !== undefined) {
    if (projectSkill) refuse('Pass either --project-skill or --skill-root, not both.');
    return path.resolve(root, skillRoot);
  }
  if (!projectSkill) return undefined;
  const names = [...SKILL_NAMES.expand.toReversed(), ...(mode === 'red' ? SKILL_NAMES.red : [])];
  const found = SKILL_HOMES.flatMap((home) => names.map((name) => path.join(root, home, name))).find(isSkill);
  if (found) return path.join(root, insideProject(root, found, '--project-skill'));
  throw new LeafproofError('config', `--project-skill found no ${names.join(' or ')} in ${SKILL_HOMES.join(', ')}.`);
}

const isSkill = (folder: string): boolean => fs.existsSync(path.join(folder, 'SKILL.md'));

/** Red has a skill of its own beside the automate skill, except in TEA's newest layout. */
function skillFor(mode: Mode, chosen: string): string {
  const generation = SKILL_NAMES.expand.indexOf(path.basename(chosen));
  const sibling = path.join(chosen, '..', SKILL_NAMES.red[generation] ?? '');
  return mode === 'red' && generation >= 0 && isSkill(sibling) ? sibling : chosen;
}

function indexOf(skill: string): string {
  const index = INDEXES.map((name) => path.join(skill, name)).find(fs.existsSync);
  if (!index) throw new LeafproofError('config', `${skill} has no ${INDEXES.join(' or ')}.`);
  return index;
}

export function loadGuidance(root: string, mode: Mode, config: TeaConfig, options: SkillOptions): Guidance {
  const chosen = chosenSkill(root, mode, options);
  const folder = chosen && skillFor(mode, chosen);
  const skill = chosen ?? ownFile('skill');
  const pages = (folder ? ['SKILL.md'] : ['SKILL.md', `${mode}.md`]).map((page) => path.join(folder ?? skill, page));
  const text = pages.map((page) => readText(root, page)).join('\n');
  const knowledge = folder ? loadKnowledge(indexOf(folder), config) : [];
  const readable = folder ? [folder, path.dirname(indexOf(folder))] : [];
  const customization = loadCustomization(root, mode, skill);
  const read = [...configFiles(root), ...customization.inputs, ...pages, ...readable];
  const inputs = read.map((file) => relativePath(root, path.resolve(root, file)));
  return { ...customization, config, skill: { text, folder }, knowledge, readable, inputs };
}
