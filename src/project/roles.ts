import path from 'node:path';
import type { Inventory } from '../model/inventory.js';
import { isOwnFile } from '../model/own-files.js';
import { isWithin } from '../model/paths.js';
import { type Side, textIn } from '../scope/inventory.js';

const APP_FOLDER = /(^|\/)(src|app|lib|packages|components)(\/|$)/;
export const TEST_FOLDER = /(^|\/)_*(tests?|e2e|specs?|playwright)_*(\/|$)/;
/** Even among tests, these decide what runs or what is expected. */
const GOVERNS_TESTS = /(^|\/)(package\.json|[jt]sconfig[^/]*\.json|[^/]*\.config\.[cm]?[jt]s|\.gitignore|\.env[^/]*)$/;
const EXTENDS_TEST = /\b(extend\s*[<(]|mergeTests\s*\()/;

/** The testDirs that hold nothing but tests. */
export function pureTestDirs({ rules, configDir }: Pick<Inventory, 'rules' | 'configDir'>): string[] {
  const folders = rules.projects.map(({ testDir }) => path.posix.join(configDir, testDir));
  return [...new Set(folders)].filter(
    (folder) =>
      folder !== '.' &&
      isWithin(folder, '.') &&
      (TEST_FOLDER.test(folder) || (folder !== configDir && !APP_FOLDER.test(folder))),
  );
}

const specFiles = new WeakMap<Inventory, Set<string>>();

export function isSpec(file: string, inventory: Inventory): boolean {
  const { leaves, unresolved, uncollected } = inventory;
  const files = specFiles.get(inventory) ?? new Set([leaves, unresolved, uncollected].flat().map((each) => each.file));
  specFiles.set(inventory, files);
  return files.has(file);
}

/** Gives a test of whether an edit of a file, which turns `before` into `after`, stays within test code. */
export function testCodeCheck(before: Side, after: Side): (file: string) => boolean {
  const stem = (name: string): string => name.replace(/(\/index)?\.\w+$/, '');
  const stems = new Set(Object.keys(before.inventory.sources).map(stem));
  return (file) => {
    const old = textIn(before, file);
    if (isOwnFile(file) || GOVERNS_TESTS.test(file) || (old !== undefined && /-snapshots\//.test(file))) return false;
    if (pureTestDirs(before.inventory).some((folder) => isWithin(file, folder))) return true;
    // An existing file is judged by what it was: adding a test to the app's code does not make it a spec.
    if (old !== undefined)
      return (
        isSpec(file, before.inventory) ||
        (file in before.inventory.sources && EXTENDS_TEST.test(old) && /playwright|\btest\b/.test(old))
      );
    const shadows = stems.has(stem(file));
    return !shadows && (isSpec(file, after.inventory) || file in after.inventory.sources);
  };
}
