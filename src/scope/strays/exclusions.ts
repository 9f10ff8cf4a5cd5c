import os from 'node:os';
import path from 'node:path';
import { holds, relativePath } from '../../model/paths.js';
import { supportProjects } from '../../model/projects.js';
import { collect } from '../collection/collect.js';
import { fileMatcher } from '../collection/file-matcher.js';
import { createGitIgnore } from './git-ignore.js';
import { findOtherConfigs } from './other-configs.js';
import type { StraySearch } from './search.js';

/** Each costs a start of Playwright, and the later ones may not be needed. */
const CONFIGS_AT_ONCE = Math.min(os.availableParallelism(), 4);

/** Why each file is left out on purpose. A file that nothing accounts for has no entry. */
export async function explainExclusions(search: StraySearch, files: string[]): Promise<Map<string, string>> {
  const { tree, projectRoot, configDir, rules } = search;
  const reasons = new Map<string, string>();
  const gitIgnore = createGitIgnore(tree, projectRoot);
  const support = supportProjects(rules);
  const projects = rules.projects.map(({ id, testDir, testIgnore }) => ({
    isSupport: support.has(id),
    testDir: path.resolve(configDir, testDir),
    ignores: fileMatcher(testIgnore, configDir),
  }));

  for (const file of files) {
    const holders = projects.filter(({ testDir }) => holds(testDir, file));
    const ignoreFile = gitIgnore(file);
    // A setup project shares the testDir only to pick its own few files from it.
    const ignored =
      holders.some(({ ignores }) => ignores(file)) &&
      holders.every(({ isSupport, ignores }) => isSupport || ignores(file));
    if (ignored) reasons.set(file, 'ignored by testIgnore');
    else if (ignoreFile) reasons.set(file, `ignored by ${relativePath(projectRoot, ignoreFile)}`);
  }
  if (reasons.size === files.length) return reasons;

  const ownConfig = rules.configFile === null ? undefined : path.resolve(configDir, rules.configFile);
  const configs = findOtherConfigs(tree, projectRoot, ownConfig, search.sources, gitIgnore);
  while (configs.length > 0 && reasons.size < files.length) {
    const batch = configs.splice(0, CONFIGS_AT_ONCE);
    const loaded = await Promise.all(batch.map((config) => search.otherConfigs(config)));
    for (const [index, config] of batch.entries()) {
      const otherRules = loaded[index];
      const specs = otherRules ? collect(tree, otherRules, path.dirname(config)).specs : [];
      const collected = new Set(specs.map((spec) => tree.realPath(spec)));
      for (const file of files)
        if (!reasons.has(file) && collected.has(tree.realPath(file)))
          reasons.set(file, `collected by ${relativePath(projectRoot, config)}`);
    }
  }
  return reasons;
}
