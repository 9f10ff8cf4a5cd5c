import path from 'node:path';
import { memoize } from '../../model/collections.js';
import { isInstalled, isScript } from '../../model/paths.js';
import { scanImports } from '../modules/import-scan.js';
import { createManifests } from '../modules/manifests.js';
import type { Resolver } from '../modules/resolver-types.js';
import type { SourceTree } from '../source-tree.js';

const PLAYWRIGHT = /^(@playwright\/|playwright(\/|$))/;

/**
 * Whether a file's imports could lead to Playwright. It spares the interpreter the unit tests of other runners, which
 * may be thousands, and may use syntax that only their own build understands.
 */
export function createPlaywrightReach(tree: SourceTree, resolver: Resolver): (file: string) => boolean {
  const manifests = createManifests(tree);
  const cleared = new Set<string>();

  const inspect = memoize((file): { reaches: boolean; next: string[] } => {
    const imports = scanImports(tree.readText(file) ?? '', resolver.isEsm(file));
    if (imports.some(({ specifier }) => PLAYWRIGHT.test(specifier))) return { reaches: true, next: [] };
    if (isInstalled(file)) {
      const { dependencies, peerDependencies } = manifests.nearest(path.dirname(file)) ?? {};
      const names = [dependencies, peerDependencies].flatMap((section) => Object.keys(section ?? {}));
      return { reaches: names.some((name) => PLAYWRIGHT.test(name)), next: [] };
    }
    const files = imports.flatMap(({ specifier, via }) => resolver.resolve(specifier, file, via) ?? []);
    return { reaches: false, next: files.filter((next) => isScript(next)) };
  });

  return (start) => {
    const seen = new Set([start]);
    for (const file of seen) {
      const { reaches, next } = inspect(file);
      if (reaches) return true;
      for (const imported of next) if (!cleared.has(imported)) seen.add(imported);
    }
    for (const file of seen) cleared.add(file);
    return false;
  };
}
