// Suites that exist only in memory, for tests that need no disk and no process.
import path from 'node:path';
import type { ProjectRules, Rules } from '../../src/model/rules.js';
import { type InventoryOptions, readSide } from '../../src/scope/inventory.js';
import type { EntryKind, SourceTree } from '../../src/scope/source-tree.js';

/** Texts, by path from the project root. */
export type Files = Record<string, string>;

export const ROOT = path.resolve('/project');

export function memoryTree(files: Files): SourceTree {
  const texts = new Map(Object.entries(files).map(([file, text]) => [path.join(ROOT, file), text]));
  const folders = new Map<string, Map<string, EntryKind>>();
  for (const file of texts.keys())
    for (let entry = file; entry !== path.dirname(entry); entry = path.dirname(entry)) {
      const entries = folders.get(path.dirname(entry)) ?? new Map();
      folders.set(path.dirname(entry), entries.set(path.basename(entry), entry === file ? 'file' : 'directory'));
    }
  return {
    readText: (file) => texts.get(file),
    list: (folder) => [...(folders.get(path.resolve(folder)) ?? [])].map(([name, kind]) => ({ name, kind })),
    kind: (file) => (texts.has(file) ? 'file' : folders.has(path.resolve(file)) ? 'directory' : undefined),
    realPath: (file) => file,
  };
}

const PROJECT = {
  testDir: 'tests',
  testMatch: [{ glob: '*.spec.ts' }],
  testIgnore: [],
  grep: [],
  grepInvert: [],
  dependencies: [],
  repeatEach: 1,
  default: true,
  respectGitIgnore: false,
};

/** The rules of a config whose projects, p0 and so on, collect each *.spec.ts under tests. One project by default. */
export function rulesOf(...projects: Partial<ProjectRules>[]): Rules {
  return {
    playwrightVersion: '1.66.1',
    configFile: 'playwright.config.ts',
    rootDir: 'tests',
    tags: [],
    globalScripts: [],
    projects: (projects.length > 0 ? projects : [{}]).map((project, index) => {
      const name = project.name ?? `p${index}`;
      return { id: name, name, ...PROJECT, ...project };
    }),
  };
}

/** The tree and the inventory of these files. */
export function sideOf(files: Files, options: Partial<InventoryOptions> = {}) {
  const folders = { projectRoot: ROOT, configDir: ROOT };
  return readSide({ tree: memoryTree(files), ...folders, rules: rulesOf(), paths: [], cache: false, ...options });
}

export async function inventoryOf(files: Files, options: Partial<InventoryOptions> = {}) {
  return (await sideOf(files, options)).inventory;
}
