import fs from 'node:fs';
import path from 'node:path';
import micromatch from 'micromatch';
import { z } from 'zod';
import { isFolder } from '../../host/files.js';
import { LeafproofError } from '../../model/errors.js';
import { relativePath } from '../../model/paths.js';
import { insideProject } from '../paths.js';
import { type Layer, mergeLayers, presentFiles, readLayer, readText } from './layers.js';
import type { Mode } from './mode.js';

/** TEA's names for each workflow, oldest first. */
export const SKILL_NAMES: Record<Mode, string[]> = {
  red: ['bmad-testarch-atdd', 'bmad-tea-atdd'],
  expand: ['bmad-testarch-automate', 'bmad-tea-automate'],
};

const tableAsText = z.record(z.string(), z.unknown()).transform((table) => JSON.stringify(table));
const entries = z.array(z.union([z.string(), tableAsText], 'expected text or a table')).default([]);
const workflowSchema = z.object({
  activation_steps_prepend: entries,
  persistent_facts: entries,
  activation_steps_append: entries,
  on_complete: z.union([z.string(), z.array(z.string())], 'expected text').default(''),
  unusable_criteria: z.enum(['halt', 'skip-and-report']).default('halt'),
});

/** A fact that names files is replaced by their texts. `inputs` are the files that were read. */
export type Customization = z.infer<typeof workflowSchema> & { inputs: string[] };

/** Red reads the atdd workflow's files, then `[workflow.red]` in the automate workflow's. */
function layersOf(root: string, mode: Mode, files: Record<Mode, string[]>): Layer[] {
  const own = files[mode].map((file) => readLayer(root, file, ['workflow']));
  return mode === 'red' ? [...own, ...files.expand.map((file) => readLayer(root, file, ['workflow', 'red']))] : own;
}

function skillDefaults(skill: string): Record<Mode, string[]> {
  const filesIn = (folders: string[]): string[] =>
    folders.map((folder) => path.join(skill, folder, 'customize.toml')).filter(fs.existsSync);
  return { red: filesIn(SKILL_NAMES.red.map((name) => `../${name}`)), expand: filesIn(['.']) };
}

function overrides(root: string, extension: string): Record<Mode, string[]> {
  const filesOf = (mode: Mode): string[] => SKILL_NAMES[mode].map((name) => `_bmad/custom/${name}${extension}`);
  return { red: presentFiles(root, filesOf('red')), expand: presentFiles(root, filesOf('expand')) };
}

function filesUnder(folder: string, depth: number): string[] {
  if (depth === 0 || !isFolder(folder)) return [];
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (!entry.isDirectory()) return [file];
    return ['node_modules', '.git'].includes(entry.name) ? [] : filesUnder(file, depth - 1);
  });
}

function factFiles(root: string, fact: string): string[] {
  const pattern = fact.slice('file:'.length).trim().replace('{project-root}', '.');
  const inside = (file: string): string => insideProject(root, file, 'The persistent fact');
  const isFile = (file: string): boolean => fs.existsSync(file) && fs.statSync(file).isFile();
  if (isFile(path.resolve(root, pattern))) return [inside(pattern)];
  const { base, glob } = micromatch.scan(pattern);
  const folder = path.join(root, inside(base || '.'));
  const depth = glob.includes('**') ? Number.POSITIVE_INFINITY : glob.split('/').length;
  const matches = glob ? micromatch.matcher(glob) : (): boolean => false;
  const files = filesUnder(folder, depth).filter((file) => matches(relativePath(folder, file)) && isFile(file));
  if (files.length === 0) throw new LeafproofError('config', `The persistent fact "${fact}" matches no file.`);
  return files.map(inside).sort();
}

export function loadCustomization(root: string, mode: Mode, skill: string): Customization {
  const levels = [skillDefaults(skill), overrides(root, '.toml'), overrides(root, '.user.toml')];
  const layers = levels.flatMap((files) => layersOf(root, mode, files));
  return customizationOf(root, layers);
}

export function workflowCustomization(root: string, skillName: string): Customization {
  const files = presentFiles(root, [`_bmad/custom/${skillName}.toml`, `_bmad/custom/${skillName}.user.toml`]);
  const layers = files.map((file) => readLayer(root, file, ['workflow']));
  return customizationOf(root, layers);
}

function customizationOf(root: string, layers: Layer[]): Customization {
  const workflow = mergeLayers(layers, workflowSchema);
  const inputs = layers.map((layer) => layer.file);
  const facts = workflow.persistent_facts.flatMap((fact) => {
    if (!fact.startsWith('file:')) return [fact];
    const files = factFiles(root, fact);
    inputs.push(...files);
    return files.map((file) => readText(root, file));
  });
  return { ...workflow, persistent_facts: facts, inputs };
}
