import path from 'node:path';

export function toPosix(file: string): string {
  return path.sep === '/' ? file : file.replaceAll(path.sep, '/');
}

/** The form of every stored or printed path: relative, with `/`, and `.` for the base itself. */
export function relativePath(base: string, file: string): string {
  return toPosix(path.relative(base, file)) || '.';
}

/** The folder, then each one above it. */
export function ancestors(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

/** Whether it has an extension that Playwright loads as code. */
export function isScript(file: string): boolean {
  return /\.[cm]?[jt]sx?$/.test(file);
}

export function isInstalled(file: string): boolean {
  return /(^|[\\/])node_modules[\\/]/.test(file);
}

/** As `isWithin`, for absolute paths. */
export function holds(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** Whether the relative path `file` is `folder` or lies below it. */
export function isWithin(file: string, folder: string): boolean {
  if (folder === '.') return file !== '..' && !file.startsWith('../');
  return file === folder || file.startsWith(`${folder}/`);
}

/** Each path that `file` is within, the outermost first. */
export function enclosingPaths(file: string): string[] {
  const paths = isWithin(file, '.') ? ['.'] : [];
  for (let end = file.indexOf('/'); end >= 0; end = file.indexOf('/', end + 1)) paths.push(file.slice(0, end));
  return [...paths, file];
}

/** Gives a test of whether a file is within one of `paths`. No paths at all narrow nothing. */
export function withinAny(paths: string[]): (file: string) => boolean {
  const named = new Set(paths);
  return (file) => named.size === 0 || enclosingPaths(file).some((each) => named.has(each));
}
