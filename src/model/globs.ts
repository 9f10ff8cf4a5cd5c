import micromatch from 'micromatch';

/** leafproof's own globs, against paths from the project root. A folder's name covers all that it holds, however its accents are stored. */
export function globMatcher(globs: string[]): (file: string) => boolean {
  const withContents = (glob: string): string[] =>
    [glob, `${glob.replace(/\/$/, '')}/**`].map((each) => each.normalize());
  const excepted = globs.filter((glob) => glob.startsWith('!')).flatMap((glob) => withContents(glob.slice(1)));
  const included = globs.filter((glob) => !glob.startsWith('!')).flatMap(withContents);
  const matchers = included.map((glob) => micromatch.matcher(glob, { dot: true, ignore: excepted }));
  return (file) => matchers.some((matches) => matches(file.normalize()));
}
