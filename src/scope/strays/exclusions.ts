import os from 'node:os';
import path from 'node:path';
import { holds, relativePath } from '../../model/paths.js';
import { supportProjects } from '../../model/projects.js';
import { collect, fileMatcher } from '../collection/collect.js';
import type { SourceTree } from '../source-tree.js';
import { createGitIgnore, findFiles, type GitIgnore, type StraySearch } from './search.js';

/** Each costs a start of Playwright, and the later ones may not be needed. */
const CONFIGS_AT_ONCE = Math.min(os.availableParallelism(), 4);

const CONFIG_NAME = /(\.config|^playwright.*config)(\.[\w-]+)?\.[cm]?[jt]s$/i;
const DEFAULT_NAME = /^playwright\.config\./;
const OTHER_TOOL = /^\.?(jest|vite|vitest|eslint|webpack|rollup|next|nuxt|cypress|wdio|knip)\b/i;
const PLAYWRIGHT_TEXT = /['"]@?playwright\/test['"]|\btestDir\b|playwright[\w.-]*\.config/;

/** Loading a config runs it, so a file must look like Playwright's both by name and by content. */
function isPlausible(tree: SourceTree, file: string): boolean {
  const name = path.basename(file);
  if (/^playwright.*\.config\./i.test(name)) return true;
  return !OTHER_TOOL.test(name) && PLAYWRIGHT_TEXT.test(tree.readText(file) ?? '');
}

/**
 * The project's other Playwright configs, the shallowest first. One among `sources` is a base that this config builds
 * on and that nobody runs, unless it has the name that Playwright runs by default.
 */
function findOtherConfigs(
  { tree, projectRoot, configDir, rules, sources }: StraySearch,
  gitIgnore: GitIgnore,
): string[] {
  const ownConfig = rules.configFile === null ? undefined : path.resolve(configDir, rules.configFile);
  const staysInside = (link: string): boolean => holds(projectRoot, tree.realPath(link));
  return findFiles(tree, projectRoot, CONFIG_NAME, staysInside, (folder) => gitIgnore(folder, true) !== undefined)
    .filter((file) => file !== ownConfig && (!sources.has(file) || DEFAULT_NAME.test(path.basename(file))))
    .filter((file) => !gitIgnore(file) && isPlausible(tree, file))
    .sort()
    .sort((a, b) => a.split(path.sep).length - b.split(path.sep).length);
}

function anyIgnore({ rules, configDir }: StraySearch): (file: string) => boolean {
  const patterns = rules.projects.flatMap(({ testIgnore }) => testIgnore);
  return fileMatcher(patterns, configDir);
}

/** Why each file is left out on purpose. A file that nothing accounts for has no entry. */
export async function explainExclusions(
  search: StraySearch,
  files: string[],
  onVarying: (file: string) => void,
): Promise<Map<string, string>> {
  const { tree, projectRoot, configDir, rules } = search;
  const reasons = new Map<string, string>();
  const gitIgnore = createGitIgnore(tree, projectRoot);
  const support = supportProjects(rules);
  const isIgnored = anyIgnore(search);
  const isConstant = files.some(isIgnored)
    ? (await import('./constant-ignores.js')).constantIgnoreCheck(search)
    : () => true;
  const projects = rules.projects.map(({ id, testDir, testIgnore }) => ({
    isSupport: support.has(id),
    testDir: path.resolve(configDir, testDir),
    ignores: fileMatcher(testIgnore.filter(isConstant), configDir),
  }));

  for (const file of files) {
    const around = projects.filter(({ testDir }) => holds(testDir, file));
    const holders = around.length > 0 ? around : projects;
    const ignoreFile = gitIgnore(file);
    // A setup project shares the testDir only to pick its own few files from it.
    const ignored =
      holders.some(({ ignores }) => ignores(file)) &&
      holders.every(({ isSupport, ignores }) => isSupport || ignores(file));
    if (isIgnored(file) && !projects.some(({ ignores }) => ignores(file))) onVarying(file);
    if (ignored) reasons.set(file, 'ignored by testIgnore');
    else if (ignoreFile) reasons.set(file, `ignored by ${relativePath(projectRoot, ignoreFile)}`);
  }
  if (reasons.size === files.length) return reasons;

  const configs = findOtherConfigs(search, gitIgnore);
  while (configs.length > 0 && reasons.size < files.length) {
    const batch = configs.splice(0, CONFIGS_AT_ONCE);
    const loaded = await Promise.all(batch.map((config) => search.otherConfigs(config)));
    for (const [index, config] of batch.entries()) {
      const otherRules = loaded[index];
      const specs = otherRules ? collect(tree, otherRules, path.dirname(config)).specs : [];
      const collected = new Set(specs.map((spec) => tree.realPath(spec)));
      // One that does not load here, as for want of a variable, is still taken to cover a folder of its own.
      const ownFolder = !otherRules && !holds(path.dirname(config), configDir) && path.dirname(config);
      const name = relativePath(projectRoot, config);
      for (const file of files.filter((each) => !reasons.has(each))) {
        if (collected.has(tree.realPath(file))) reasons.set(file, `collected by ${name}`);
        else if (ownFolder && holds(ownFolder, file)) reasons.set(file, `left to ${name}, which did not load`);
      }
    }
  }
  return reasons;
}
