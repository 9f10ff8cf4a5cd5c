import path from 'node:path';

export function toPosix(file: string): string {
  return file.split(path.sep).join('/');
}

/** The form of every stored or printed path: relative, with `/`, and `.` for the base itself. */
export function relativePath(base: string, file: string): string {
  return toPosix(path.relative(base, file)) || '.';
}

/** Whether the relative path `file` is `folder` or lies below it. */
export function isWithin(file: string, folder: string): boolean {
  if (folder === '.') return file !== '..' && !file.startsWith('../');
  return file === folder || file.startsWith(`${folder}/`);
}

/** No paths at all narrow nothing. */
export function isWithinAny(file: string, paths: string[]): boolean {
  return paths.length === 0 || paths.some((named) => isWithin(file, named));
}
