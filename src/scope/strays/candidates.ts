import path from 'node:path';
import { holds } from '../../model/paths.js';
import { createGitIgnore, findFiles, listIfPermitted, type StraySearch } from './search.js';

/** As `cart.spec.ts`, `cart_test.js`, `cart.e2e-spec.ts`, `cart.spec.old.ts` and `auth.setup.ts`. */
export const SPEC_NAME = /(^|[._-])(specs?|tests?|e2e|pw|setup|teardown)(\.[\w-]+)*\.[cm]?[jt]sx?$/i;
const SCRIPT_NAME = /(?<!\.d)\.[cm]?[jt]sx?$/i;
const TEST_WORD = /playwright|e2e|fixture|(?<![.\w])(tests?\b|specs?\b|(it|describe)[.(])/i;
const OTHER_RUNNER = /(from|require\()\s*['"](vitest|@jest\/globals|node:test|bun:test|mocha|ava|uvu)['"]/;
const RUNNER_CALL = /^(test|it|describe)[.(]/m;
const RUNNER_BINDING = /\b(import|const|let|var)\b[^;=()'"]{0,2000}\b(test|it|describe)\b/;

/** A glance at the text, which spares following the imports of all product code and of every unit test. */
function mayHoldTests({ tree }: StraySearch, file: string, isAmongTests: boolean): boolean {
  let text = '';
  try {
    text = tree.readText(file) ?? '';
  } catch (error) {
    if (isAmongTests) throw error;
  }
  if (!isAmongTests && !TEST_WORD.test(text) && !SPEC_NAME.test(path.basename(file))) return false;
  if (text.includes('@playwright/')) return true;
  return !OTHER_RUNNER.test(text) && (!RUNNER_CALL.test(text) || RUNNER_BINDING.test(text));
}

/** Another repository, or a package with a Playwright config of its own, answers for its own tests. */
function isOtherProject({ tree }: StraySearch, folder: string): boolean {
  const names = listIfPermitted(tree, folder).map(({ name }) => name);
  if (names.includes('.git')) return true;
  return names.includes('package.json') && names.some((name) => /^playwright.*\.config\./.test(name));
}

/** The scripts that may hold Playwright tests and are not collected, by this path or by another. */
export function findCandidates(search: StraySearch): string[] {
  const { tree, projectRoot, configDir, rules, specs, isInPaths } = search;
  const testDirs = [...new Set(rules.projects.map(({ testDir }) => path.resolve(configDir, testDir)))];
  // Playwright follows no link. Those in a testDir are followed wherever they lead, but not those found out there.
  const homes = [projectRoot, ...testDirs].map((folder) => tree.realPath(folder));
  const isOwn = (link: string): boolean => homes.some((home) => holds(home, tree.realPath(path.dirname(link))));
  const gitIgnore = createGitIgnore(tree, projectRoot);
  const isLeftOut = (folder: string): boolean =>
    testDirs.includes(folder) ||
    (!holds(folder, configDir) && (gitIgnore(folder, true) !== undefined || isOtherProject(search, folder)));
  const inside = testDirs.flatMap((testDir) => findFiles(tree, testDir, SCRIPT_NAME, isOwn));
  const outside = findFiles(tree, projectRoot, SCRIPT_NAME, () => false, isLeftOut);

  const files = new Set([...inside, ...outside]);
  for (const spec of specs) files.delete(spec);
  const testFolders = testDirs.filter((testDir) => !holds(testDir, configDir)).map((testDir) => testDir + path.sep);
  const isAmongTests = (file: string): boolean => testFolders.some((folder) => file.startsWith(folder));
  const likely = [...files].filter((file) => mayHoldTests(search, file, isAmongTests(file)) && isInPaths(file));
  if (likely.length === 0) return [];
  // A file that links give several paths counts once, under its path in a testDir.
  const seen = new Set(specs.map((spec) => tree.realPath(spec)));
  return likely.filter((file) => !seen.has(tree.realPath(file)) && seen.add(tree.realPath(file))).sort();
}
