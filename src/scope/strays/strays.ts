import path from 'node:path';
import type { Inventory, Uncollected } from '../../model/inventory.js';
import { holds, relativePath } from '../../model/paths.js';
import type { SpecReading } from '../interpreter/reading.js';
import { createPlaywrightReach } from './playwright-reach.js';
import { findFiles, type StraySearch } from './search.js';

/** As `cart.spec.ts`, `cart_test.js`, `cart.e2e-spec.ts`, `cart.spec.old.ts` and `auth.setup.ts`. */
const SPEC_NAME = /(^|[._-])(specs?|tests?|e2e|pw|setup|teardown)(\.[\w-]+)*\.[cm]?[jt]sx?$/i;

/** Spec-named files under a `testDir` that are not collected, by this path or by another. */
function findCandidates({ tree, projectRoot, configDir, rules, specs, isInPaths }: StraySearch): string[] {
  const testDirs = new Set(rules.projects.map(({ testDir }) => path.resolve(configDir, testDir)));
  // Playwright follows no link. The project's own links are followed wherever they lead, but not those found out there.
  const homes = [projectRoot, ...testDirs].map((folder) => tree.realPath(folder));
  const isOwn = (link: string): boolean => homes.some((home) => holds(home, tree.realPath(path.dirname(link))));
  const named = new Set([...testDirs].flatMap((testDir) => findFiles(tree, testDir, SPEC_NAME, isOwn)));
  for (const spec of specs) named.delete(spec);
  if (named.size === 0) return [];
  const collected = new Set(specs.map((spec) => tree.realPath(spec)));
  return [...named].filter((file) => isInPaths(file) && !collected.has(tree.realPath(file))).sort();
}

/** The scan behind `sources` also finds an import that is commented out, so the readings have the last word. */
function helperCheck(search: StraySearch): (realFile: string, reading: SpecReading) => Promise<boolean> {
  const readBySpecs = new Set<string>();
  const unread = search.specs.values();
  return async (realFile, reading) => {
    if (!search.sources.has(realFile)) return false;
    if (reading.leaves.length === 0) return true;
    while (!readBySpecs.has(realFile)) {
      const { done, value: spec } = unread.next();
      if (done) return false;
      for (const file of (await search.read(spec)).filesRead) readBySpecs.add(file);
    }
    return true;
  };
}

/** Spec files that hold Playwright tests and that no project collects, by accident or on purpose. */
export async function findStrays(search: StraySearch): Promise<Pick<Inventory, 'uncollected' | 'excluded'>> {
  const { tree, projectRoot } = search;
  const reachesPlaywright = createPlaywrightReach(tree, search.resolver);
  const isHelper = helperCheck(search);
  const strays = new Map<string, Uncollected>();
  for (const file of findCandidates(search)) {
    const realFile = tree.realPath(file);
    if (!reachesPlaywright(realFile)) continue;
    const reading = await search.read(file);
    const sites = [...reading.leaves, ...reading.unresolved].map(({ at }) => at);
    if (sites.length === 0 || (await isHelper(realFile, reading))) continue;
    const { line = 1, column = 1 } = sites.find((at) => at.file === realFile) ?? {};
    strays.set(file, { file: relativePath(projectRoot, file), line, column, tests: sites.length });
  }

  const result: Pick<Inventory, 'uncollected' | 'excluded'> = { uncollected: [], excluded: [] };
  if (strays.size === 0) return result;
  const { explainExclusions } = await import('./exclusions.js');
  const reasons = await explainExclusions(search, [...strays.keys()]);
  for (const [file, stray] of strays) {
    const reason = reasons.get(file);
    if (reason) result.excluded.push({ file: stray.file, reason });
    else result.uncollected.push(stray);
  }
  return result;
}
