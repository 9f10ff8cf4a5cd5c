import path from 'node:path';
import { holds } from '../../model/paths.js';
import type { SourceTree } from '../source-tree.js';
import { findFiles } from './find-files.js';
import type { GitIgnore } from './git-ignore.js';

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
export function findOtherConfigs(
  tree: SourceTree,
  projectRoot: string,
  ownConfig: string | undefined,
  sources: Map<string, string>,
  gitIgnore: GitIgnore,
): string[] {
  const staysInside = (link: string): boolean => holds(projectRoot, tree.realPath(link));
  return findFiles(tree, projectRoot, CONFIG_NAME, staysInside, (folder) => gitIgnore(folder, true) !== undefined)
    .filter((file) => file !== ownConfig && (!sources.has(file) || DEFAULT_NAME.test(path.basename(file))))
    .filter((file) => !gitIgnore(file) && isPlausible(tree, file))
    .sort()
    .sort((a, b) => a.split(path.sep).length - b.split(path.sep).length);
}
