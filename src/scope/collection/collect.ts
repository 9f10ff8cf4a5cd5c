import path from 'node:path';
import { isScript } from '../../model/paths.js';
import type { ProjectRules, Rules } from '../../model/rules.js';
import type { SourceTree } from '../source-tree.js';
import { fileMatcher, regexMatcher } from './file-matcher.js';
import { walkTestDir } from './walk.js';

export interface Collection {
  /** The spec files that some project collects: absolute, sorted, and with a linked `testDir` left as it is. */
  specs: string[];
  /** Ids of the projects that collect this spec file, whatever their grep. */
  collectorsOf(spec: string): string[];
  /** Ids of the projects that run a test of this spec file. `grepText` is that of its `DeclaredLeaf`. */
  projectsOf(spec: string, grepText: string): string[];
}

/** Projects often differ only in their browser, and then one pass over the files serves them all. */
function filesByProject(tree: SourceTree, projects: ProjectRules[], configDir: string): Set<string>[] {
  const known = new Map<string, Set<string>>();
  return projects.map(({ testDir, testMatch, testIgnore, respectGitIgnore }) => {
    const key = JSON.stringify([testDir, testMatch, testIgnore, respectGitIgnore]);
    const matches = fileMatcher(testMatch, configDir);
    const ignores = fileMatcher(testIgnore, configDir);
    const files =
      known.get(key) ??
      new Set(
        walkTestDir(tree, path.resolve(configDir, testDir), respectGitIgnore).filter(
          (file) => isScript(file) && matches(file) && !ignores(file),
        ),
      );
    known.set(key, files);
    return files;
  });
}

/** Applies a config's selection rules as Playwright does. `configDir` is absolute. */
export function collect(tree: SourceTree, rules: Rules, configDir: string): Collection {
  const files = filesByProject(tree, rules.projects, configDir);
  const rootDir = path.resolve(configDir, rules.rootDir);
  const selectors = rules.projects.map(({ name, grep, grepInvert }) => {
    const wanted = regexMatcher(grep);
    const unwanted = regexMatcher(grepInvert);
    return (spec: string, grepText: string): boolean => {
      if (grep.length + grepInvert.length === 0) return true;
      const subject = [name, path.relative(rootDir, spec), ...rules.tags, grepText].join(' ');
      return (grep.length === 0 || wanted(subject)) && !unwanted(subject);
    };
  });
  return {
    specs: [...new Set(files.flatMap((set) => [...set]))].sort(),
    collectorsOf: (spec) => rules.projects.filter((_, index) => files[index]?.has(spec)).map(({ id }) => id),
    projectsOf: (spec, grepText) =>
      rules.projects
        .filter((_, index) => files[index]?.has(spec) && selectors[index]?.(spec, grepText))
        .map(({ id }) => id),
  };
}
