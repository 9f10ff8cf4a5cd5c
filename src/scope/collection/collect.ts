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

function filesOf(tree: SourceTree, project: ProjectRules, configDir: string): Set<string> {
  const matches = fileMatcher(project.testMatch, configDir);
  const ignores = fileMatcher(project.testIgnore, configDir);
  const files = walkTestDir(tree, path.resolve(configDir, project.testDir), project.respectGitIgnore);
  return new Set(files.filter((file) => isScript(file) && matches(file) && !ignores(file)));
}

/** Applies a config's selection rules as Playwright does. `configDir` is absolute. */
export function collect(tree: SourceTree, rules: Rules, configDir: string): Collection {
  const rootDir = path.resolve(configDir, rules.rootDir);
  // Projects often differ only in their browser, and then one pass over the files serves them all.
  const known = new Map<string, Set<string>>();
  const projects = rules.projects.map((project) => {
    const { id, name, grep, grepInvert, testDir, testMatch, testIgnore, respectGitIgnore } = project;
    const key = JSON.stringify([testDir, testMatch, testIgnore, respectGitIgnore]);
    const files = known.get(key) ?? filesOf(tree, project, configDir);
    known.set(key, files);
    const wanted = regexMatcher(grep);
    const unwanted = regexMatcher(grepInvert);
    const selects = (spec: string, grepText: string): boolean => {
      if (grep.length + grepInvert.length === 0) return true;
      const subject = [name, path.relative(rootDir, spec), ...rules.tags, grepText].join(' ');
      return (grep.length === 0 || wanted(subject)) && !unwanted(subject);
    };
    return { id, files, selects };
  });
  return {
    specs: [...new Set(projects.flatMap(({ files }) => [...files]))].sort(),
    collectorsOf: (spec) => projects.filter(({ files }) => files.has(spec)).map(({ id }) => id),
    projectsOf: (spec, grepText) =>
      projects.filter(({ files, selects }) => files.has(spec) && selects(spec, grepText)).map(({ id }) => id),
  };
}
