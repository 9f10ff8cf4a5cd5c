import fs from 'node:fs';
import path from 'node:path';
import { isPartFile } from '../../host/atomic-write.js';
import { namesIn } from '../../host/files.js';
import { eachPaced } from '../../host/pace.js';
import { memoize } from '../../model/collections.js';
import { EVIDENCE_FOLDER } from '../../model/own-files.js';

/** `file` is relative to the root of the walk. */
export type Visit = (file: string, stats: fs.Stats) => void;

const DEFAULT_OUTPUTS = new Set(['test-results', 'playwright-report', 'blob-report']);
const PACKAGE_MARKER = /^(package\.json|playwright.*\.config\.\w+)$/;
const UNREADABLE = new Set(['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM']);

/** Passes over a file that has vanished or is another user's: a run could not read it either. */
export function ignoreUnreadable(error: unknown): void {
  if (!UNREADABLE.has((error as NodeJS.ErrnoException).code ?? '')) throw error;
}

export function isNodeModules(file: string): boolean {
  return path.basename(file) === 'node_modules';
}

/** Playwright writes beside a package.json or its config. Elsewhere `test-results` may be a page of the app. */
function isOutput(name: string, siblings: string[]): boolean {
  if (name === EVIDENCE_FOLDER || isPartFile(name)) return true;
  return DEFAULT_OUTPUTS.has(name) && siblings.some((sibling) => PACKAGE_MARKER.test(sibling));
}

interface WalkOptions {
  /** Also visits Playwright's output and what node_modules holds. */
  everything?: boolean;
  /** Names entries to pass over. */
  skips?: (file: string) => boolean;
  signal?: AbortSignal;
}

/** Visits files, links and folders, parents first. Enters no link, and passes over git's own files. */
export function walk(root: string, visit: Visit, { everything, skips, signal }: WalkOptions = {}): Promise<void> {
  const enter = async (prefix: string): Promise<void> => {
    const names = fs.readdirSync(`${root}${path.sep}${prefix}`);
    // Playwright's mark on an output folder of any name.
    if (!everything && prefix && names.includes('.last-run.json')) return;
    const step = (name: string): Promise<void> | undefined => {
      if (name === '.git' || (!everything && isOutput(name, names))) return;
      const file = prefix + name;
      if (skips?.(file)) return;
      const stats = fs.lstatSync(`${root}${path.sep}${file}`, { throwIfNoEntry: false });
      if (!stats || !(stats.isFile() || stats.isDirectory() || stats.isSymbolicLink())) return;
      visit(file, stats);
      if (stats.isDirectory() && (everything || !isNodeModules(name)))
        return enter(file + path.sep).catch(ignoreUnreadable);
    };
    await eachPaced(names, step, signal);
  };
  return enter('');
}

/** Whether a walk passes over `file`, a path from `root`, as the output of Playwright or leafproof. */
export function outputCheck(root: string): (file: string) => boolean {
  const namesOf = memoize((folder) => namesIn(path.join(root, folder)));
  const check: (file: string) => boolean = memoize((file) => {
    const folder = path.dirname(file);
    if (isOutput(path.basename(file), namesOf(folder))) return true;
    return folder !== '.' && (namesOf(folder).includes('.last-run.json') || check(folder));
  });
  return check;
}
