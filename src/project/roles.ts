import path from 'node:path';
import type { Inventory } from '../model/inventory.js';
import { isOwnFile } from '../model/own-files.js';
import { enclosingPaths, isWithin } from '../model/paths.js';
import { atConfig } from '../model/problem.js';

/** `neither` is for docs and lock files, and for what decides which tests run and how they are judged. */
export type Role = 'test' | 'product' | 'neither';

/** What `roleOf` must know about one version of a project. Paths are from the project root. */
export interface ProjectFiles {
  inventory: Inventory;
  has(file: string): boolean;
  /** Whether its code, and not just a comment or a string, imports Playwright Test, a `test` or an `expect`. */
  importsTestApi(file: string): boolean;
}

export interface RoleContext {
  before: ProjectFiles;
  after: ProjectFiles;
  /** Whether a new file is imported by product code, or takes over an import from an older file. */
  servesProduct(file: string): boolean;
}

const APP_FOLDER = /(^|\/)(src|app|lib|packages|components)(\/|$)/;
const TEST_FOLDER = /(^|\/)_*(tests?|e2e|specs?|playwright)_*(\/|$)/;
const TEST_WORD = /(^|[/._-])(tests?|testing|e2e|specs?|fixtures?|mocks?)([/._-]|$)/;
const LOCK_OR_IGNORE_FILE = /(^|\/)(\.gitignore|package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;
const CONFIGURATION = /(^|\/)(package\.json|[jt]sconfig[^/]*\.json|[^/]*\.config\.[cm]?[jt]s|\.env[^/]*)$/;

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

const specIndexes = new WeakMap<Inventory, { specs: Set<string>; folders: Set<string> }>();

/** The spec files, and every folder above one. */
function specIndexOf(inventory: Inventory): { specs: Set<string>; folders: Set<string> } {
  const known = specIndexes.get(inventory);
  if (known) return known;
  const specs = new Set<string>();
  for (const places of [inventory.leaves, inventory.unresolved, inventory.uncollected])
    for (const { file } of places) specs.add(file);
  const parents = new Set([...specs].map((file) => path.posix.dirname(file)));
  const index = { specs, folders: new Set([...parents].flatMap(enclosingPaths)) };
  specIndexes.set(inventory, index);
  return index;
}

export function isSpec(file: string, inventory: Inventory): boolean {
  return specIndexOf(inventory).specs.has(file);
}

function isAmongTests(file: string, inventory: Inventory): boolean {
  const specOfSnapshot = file.split('-snapshots/')[0] ?? file;
  return isSpec(specOfSnapshot, inventory) || pureTestDirs(inventory).some((folder) => isWithin(file, folder));
}

/** A folder such as `e2e` counts, but inside the app only if tests are collected there: `src/playwright` may be a feature. */
function isInTestFolder(file: string, inventory: Inventory): boolean {
  const folder = enclosingPaths(path.posix.dirname(file)).find((each) => TEST_FOLDER.test(each));
  if (folder === undefined) return false;
  const holdsTestDir = pureTestDirs(inventory).some((testDir) => isWithin(testDir, folder));
  return holdsTestDir || !APP_FOLDER.test(folder) || /(^|\/)_*(tests?|e2e)_*$/.test(folder);
}

/** A new module in the app's own folder is the feature under test, though nothing else may import it yet. */
function isNewFeature(file: string, inventory: Inventory): boolean {
  const folder = enclosingPaths(file).findLast((each) => APP_FOLDER.test(path.posix.basename(each)));
  return folder !== undefined && !TEST_WORD.test(file) && !specIndexOf(inventory).folders.has(folder);
}

/**
 * Tells test code from product code. Test code is a spec and its snapshots, a file in a testDir that holds only tests,
 * a fixture or helper module that tests import, and a new file that only tests import.
 */
export function roleOf(file: string, { before, after, servesProduct }: RoleContext): Role {
  // An existing file is judged by what it was: adding a test to the app's code does not make it a spec.
  const isNew = !before.has(file);
  const { inventory, importsTestApi } = isNew ? after : before;
  const isConfig = [before, after].some((version) => file === atConfig(version.inventory).file);
  if (isConfig || isOwnFile(file) || LOCK_OR_IGNORE_FILE.test(file)) return 'neither';
  if (isAmongTests(file, inventory)) return CONFIGURATION.test(file) ? 'neither' : 'test';
  if (file.endsWith('.md')) return 'neither';

  const isImportedByTests = [before, after].some((version) => Object.hasOwn(version.inventory.sources, file));
  if (!isImportedByTests || CONFIGURATION.test(file)) return 'product';
  if (isNew && servesProduct(file)) return 'product';
  if (isInTestFolder(file, inventory) || importsTestApi(file)) return 'test';
  return isNew && !isNewFeature(file, inventory) ? 'test' : 'product';
}
