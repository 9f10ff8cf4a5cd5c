import path from 'node:path';
import { Minimatch } from 'minimatch';
import { toPosix } from '../../model/paths.js';
import type { FilePattern, Regex } from '../../model/rules.js';

export type Matcher = (text: string) => boolean;

export function regexMatcher(patterns: Regex[]): Matcher {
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
