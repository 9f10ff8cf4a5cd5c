import type { DeclaredLeaf } from '../reading.js';
import { type Declaration, isParking } from './declaration.js';
import { reportedPosition } from './position.js';
import type { Registry } from './registry.js';

/** The file, the describes and the test. */
export function lineageOf(declaration: Declaration): Declaration[] {
  return declaration.parent ? [...lineageOf(declaration.parent), declaration] : [declaration];
}

function leafOf(test: Declaration, isBefore165: boolean): DeclaredLeaf {
  const lineage = lineageOf(test);
  const titled = (part: Declaration): string[] => (part.title || part === test ? [part.title] : []);
  const words = lineage.flatMap((part) => [...titled(part), ...part.tags]);
  const inTitles = words.slice(0, words.length - test.tags.length).join(' ');
  const modifiers = lineage.flatMap((part) => part.modifiers);
  const parked = modifiers.find(isParking);
  return {
    titlePath: lineage.flatMap(titled),
    at: reportedPosition(test.site, isBefore165),
    tags: [...(inTitles.match(/@\S+/g) ?? []), ...test.tags],
    grepText: words.join(' '),
    ...(parked && { parked }),
    ...(modifiers.includes('fail') && { expectsFailure: true }),
    ...(modifiers.includes('only') && { only: true }),
    ...(test.computed && { computed: true }),
  };
}

/** The leaf of each registered test. One that Playwright would refuse, or place elsewhere, is flagged instead. */
export function listLeaves(registry: Registry, isBefore165: boolean): Map<Declaration, DeclaredLeaf> {
  const leaves = new Map<Declaration, DeclaredLeaf>();
  const titles = new Set<string>();
  for (const test of registry.tests) {
    const leaf = leafOf(test, isBefore165);
    const title = leaf.titlePath.join(' › ');
    const key = leaf.titlePath.join('\x1e');
    if (titles.has(key)) registry.flag(test.site, `Playwright refuses a second test titled "${title}" in one file`);
    else if (test.site.source.hasSourceMap)
      registry.flag(test.site, 'this file has a source map, so Playwright places its tests in another file');
    else leaves.set(test, leaf);
    titles.add(key);
  }
  return leaves;
}
