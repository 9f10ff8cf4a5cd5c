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
  /** Only core fragments are inlined. */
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

function loadKnowledge(index: string, config: TeaConfig): Fragment[] {
  const folder = path.dirname(index);
  const [header = [], ...rows] = csvRows(readText(folder, index));
  const columns = header.map((name) => name.toLowerCase());
  if (!columns.includes('tier') || !columns.includes('fragment_file')) {
    throw new LeafproofError('config', `${index} needs the comma-separated columns tier and fragment_file.`);
  }
  const unused = unusedTools(config);
  return rows.flatMap((row) => {
    const cell = (name: string): string => row[columns.indexOf(name)] ?? '';
    if ([cell('id'), ...cell('tags').split(/\s*,\s*/)].some((tag) => unused.includes(tag))) return [];
    const named = cell('fragment_file');
    // Indexes name a fragment with or without the leading `knowledge/`.
    const file = [named, named.replace(/^knowledge\//, '')].map((name) => path.join(folder, name)).find(fs.existsSync);
    if (!named || !file) throw new LeafproofError('config', `${index} lists the missing fragment "${named}".`);
    const text = cell('tier').toLowerCase() === 'core' ? readText(folder, file) : undefined;
    return [{ file, description: cell('description'), text }];
  });
}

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
  const indexes = folder ? [path.join(folder, '../bmod-tea/knowledge/tea-index.csv')] : [];
  const knowledge = indexes.flatMap((index) => loadKnowledge(index, config));
  const customization = loadCustomization(root, mode, skill);
  const skillFiles = [...pages, ...indexes, ...knowledge.map(({ file }) => file)];
  const read = [...configFiles(root), ...customization.inputs, ...skillFiles];
  const inputs = read.map((file) => relativePath(root, path.resolve(root, file)));
  return { ...customization, config, skill: { text, folder }, knowledge, inputs };
}
