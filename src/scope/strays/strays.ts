import path from 'node:path';
import type { Position } from '../../model/evidence.js';
import type { Inventory, Uncollected } from '../../model/inventory.js';
import { relativePath } from '../../model/paths.js';
import type { SpecReading } from '../interpreter/reading.js';
import { findCandidates, SPEC_NAME } from './candidates.js';
import { createPlaywrightReach } from './playwright-reach.js';
import type { StraySearch } from './search.js';

const DECLARES_TEST = /^\s*(@\w|(test|it|setup)(\.(describe|serial|parallel|only|skip|fixme|fail))*\()/m;

/** What cannot be read may be a test only in a file that looks like a spec, by its name or its text. */
function sitesOf({ tree }: StraySearch, file: string, { leaves, unresolved }: SpecReading): Position[] {
  // A script that writes specs holds them in templates.
  const code = (tree.readText(file) ?? '').replace(/`(?:\\.|[^`\\])*`/gs, '``');
  const isLikeSpec = SPEC_NAME.test(path.basename(file)) || DECLARES_TEST.test(code);
  return [...leaves, ...(isLikeSpec || leaves.length > 0 ? unresolved : [])].map(({ at }) => at);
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

/** Files that register Playwright tests and that no project collects, by accident or on purpose. */
export async function findStrays(search: StraySearch): Promise<Pick<Inventory, 'uncollected' | 'excluded'>> {
  const { tree, projectRoot } = search;
  const reachesPlaywright = createPlaywrightReach(tree, search.resolver);
  const isHelper = helperCheck(search);
  const strays = new Map<string, Uncollected>();
  const readBy = new Map<string, string[]>();
  for (const file of findCandidates(search)) {
    const realFile = tree.realPath(file);
    if (!reachesPlaywright(realFile)) continue;
    const reading = await search.read(file);
    const sites = sitesOf(search, file, reading);
    if (sites.length === 0 || (await isHelper(realFile, reading))) continue;
    readBy.set(realFile, reading.filesRead);
    const { line = 1, column = 1 } = sites.find((at) => at.file === realFile) ?? {};
    strays.set(file, { file: relativePath(projectRoot, file), line, column, tests: sites.length });
  }
  // A module of shared tests goes with the spec that imports it.
  for (const [importer, filesRead] of readBy)
    for (const file of filesRead) if (readBy.get(file)?.includes(importer) === false) strays.delete(file);

  const result: Pick<Inventory, 'uncollected' | 'excluded'> = { uncollected: [], excluded: [] };
  if (strays.size === 0) return result;
  const { explainExclusions } = await import('./exclusions.js');
  const varying = new Set<string>();
  const reasons = await explainExclusions(search, [...strays.keys()], (file) => varying.add(file));
  for (const [file, stray] of strays) {
    const reason = reasons.get(file);
    if (reason) result.excluded.push({ file: stray.file, reason });
    else result.uncollected.push({ ...stray, ...(varying.has(file) && { isIgnoredHere: true }) });
  }
  return result;
}
