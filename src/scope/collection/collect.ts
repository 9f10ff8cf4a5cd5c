import path from 'node:path';
import { Minimatch } from 'minimatch';
import { isScript, toPosix } from '../../model/paths.js';
import type { FilePattern, ProjectRules, Regex, Rules } from '../../model/rules.js';
import type { SourceTree } from '../source-tree.js';
import { walkTestDir } from './walk.js';

interface Collection {
  /** The spec files that some project collects: absolute, sorted, and with a linked `testDir` left as it is. */
  specs: string[];
  /** Ids of the projects that collect this spec file, whatever their grep. */
  collectorsOf(spec: string): string[];
  /** Ids of the projects that run a test of this spec file. `grepText` is that of its `DeclaredLeaf`. */
  projectsOf(spec: string, grepText: string): string[];
}

type Matcher = (text: string) => boolean;

function regexMatcher(patterns: Regex[]): Matcher {
  const expressions = patterns.map(({ regex, flags }) => new RegExp(regex, flags));
  // Unlike `test`, `search` starts at 0 whatever the flags.
  return (text) => expressions.some((expression) => text.search(expression) >= 0);
}

/** Tests absolute paths as Playwright does for `testMatch` and `testIgnore`. */
export function fileMatcher(patterns: FilePattern[], configDir: string): Matcher {
  const matchesRegex = regexMatcher(patterns.filter((pattern) => 'regex' in pattern));
  const globs = patterns
    .filter((pattern) => 'glob' in pattern)
    .map(({ glob, anchored }) => (anchored ? path.posix.join(toPosix(configDir), glob) : glob))
    .map((glob) => new Minimatch(glob.startsWith('**/') ? glob : `**/${glob}`, { nocase: true, dot: true }));
  return (file) =>
    matchesRegex(file) || (path.sep !== '/' && matchesRegex(toPosix(file))) || globs.some((glob) => glob.match(file));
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
