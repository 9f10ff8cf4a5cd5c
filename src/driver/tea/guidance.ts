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
}

const INDEXES = ['resources/tea-index.csv', '../bmod-tea/knowledge/tea-index.csv'];
/** A row of the index ends with the fragment's tier and its file. */
const CORE_FILE = /(?<=,[ "]*core[ "]*,[ "]*)[^\s",]+\.md(?=[ "]*$)/gim;
const INDEX_USE = 'Describes every fragment. Skip those about tools that the configuration turns off.';

/** The index and its core fragments. They are only named: their text runs to hundreds of kilobytes. */
function loadKnowledge(skill: string): Fragment[] {
  const index = INDEXES.map((name) => path.join(skill, name)).find(fs.existsSync);
  if (!index) throw new LeafproofError('config', `${skill} has no ${INDEXES.join(' or ')}.`);
  const core = (readText(skill, index).match(CORE_FILE) ?? []).map((named) => {
    // Indexes name a fragment with or without the leading `knowledge/`.
    const file = [named, path.basename(named)].map((name) => path.join(index, '..', name)).find(fs.existsSync);
    if (!file) throw new LeafproofError('config', `${index} lists the missing fragment "${named}".`);
    return { file, description: 'core' };
  });
  return [{ file: index, description: INDEX_USE }, ...core];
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
function redSkill(chosen: string): string {
  const name = SKILL_NAMES.red[SKILL_NAMES.expand.indexOf(path.basename(chosen))];
  return name && isSkill(path.join(chosen, '..', name)) ? path.join(chosen, '..', name) : chosen;
}

export function loadGuidance(root: string, mode: Mode, config: TeaConfig, options: SkillOptions): Guidance {
  const chosen = chosenSkill(root, mode, options);
  const folder = chosen && mode === 'red' ? redSkill(chosen) : chosen;
  const skill = chosen ?? ownFile('skill');
  const pages = (folder ? ['SKILL.md'] : ['SKILL.md', `${mode}.md`]).map((page) => path.join(folder ?? skill, page));
  const text = pages.map((page) => readText(root, page)).join('\n');
  const knowledge = folder ? loadKnowledge(folder) : [];
  const readable = folder ? [...new Set([folder, ...knowledge.map(({ file }) => path.dirname(file))])] : [];
  const customization = loadCustomization(root, mode, skill);
  const read = [...configFiles(root), ...customization.inputs, ...pages, ...readable];
  const inputs = read.map((file) => relativePath(root, path.resolve(root, file)));
  return { ...customization, config, skill: { text, folder }, knowledge, readable, inputs };
}
