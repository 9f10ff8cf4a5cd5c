import fs from 'node:fs';
import path from 'node:path';
import { ownFile } from '../../host/own-file.js';
import { LeafproofError } from '../../model/errors.js';
import { relativePath } from '../../model/paths.js';
import { refuse } from '../messages.js';
import { insideProject } from '../paths.js';
import type { TeaConfig } from './config.js';
import { type Customization, loadCustomization, SKILL_NAMES } from './customization.js';
import { type Fragment, knowledgeIndex, loadKnowledge } from './knowledge.js';
import { configFiles, readText } from './layers.js';
import type { Mode } from './mode.js';

export interface Guidance extends Customization {
  config: TeaConfig;
  /** `folder` is absolute, and absent for leafproof's own skill, which is inlined whole. */
  skill: { text: string; folder?: string };
  knowledge: Fragment[];
  /** Every configuration, skill and fact file in use, relative to the project root. */
  inputs: string[];
}

interface SkillOptions {
  projectSkill?: boolean;
  skillRoot?: string;
}

const SKILL_HOMES = ['.claude/skills', '.agents/skills', 'skills', '_bmad/tea/workflows/testarch'];

function chosenSkill(root: string, { projectSkill, skillRoot }: SkillOptions): string | undefined {
  if (skillRoot !== undefined) {
    if (projectSkill) refuse('Pass either --project-skill or --skill-root, not both.');
    return path.resolve(root, skillRoot);
  }
  if (!projectSkill) return undefined;
  const names = [...SKILL_NAMES.expand].reverse();
  const folders = SKILL_HOMES.flatMap((home) => names.map((name) => `${home}/${name}`));
  const found = folders.find((folder) => fs.existsSync(path.join(root, folder, 'SKILL.md')));
  if (found) return path.join(root, insideProject(root, found, '--project-skill'));
  throw new LeafproofError('config', `--project-skill found no ${names[0]}/SKILL.md in ${SKILL_HOMES.join(', ')}.`);
}

export function loadGuidance(root: string, mode: Mode, config: TeaConfig, options: SkillOptions): Guidance {
  const folder = chosenSkill(root, options);
  const skill = folder ?? ownFile('skill');
  const pages = (folder ? ['SKILL.md'] : ['SKILL.md', `${mode}.md`]).map((page) => path.join(skill, page));
  const text = pages.map((page) => readText(root, page)).join('\n');
  const indexes = folder ? [knowledgeIndex(folder)] : [];
  const knowledge = indexes.flatMap((index) => loadKnowledge(index, config));
  const customization = loadCustomization(root, mode, skill);
  const skillFiles = [...pages, ...indexes, ...knowledge.map(({ file }) => file)];
  const read = [...configFiles(root), ...customization.inputs, ...skillFiles];
  const inputs = read.map((file) => relativePath(root, path.resolve(root, file)));
  return { ...customization, config, skill: { text, folder }, knowledge, inputs };
}
