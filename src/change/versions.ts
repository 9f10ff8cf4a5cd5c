// Reads as little of each version of a suite as a comparison needs.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { byFile, groupBy, memoize } from '../model/collections.js';
import type { Inventory, Leaf } from '../model/inventory.js';
import { relativePath } from '../model/paths.js';
import { createBodyReader } from '../scope/bodies/index.js';
import { outlineOf } from '../scope/bodies/outline.js';
import { type Side, textIn } from '../scope/inventory.js';
import { resolverOf } from './files.js';
import type { SuiteVersion } from './tests/suite.js';

function areSame(old: Leaf[], now: Leaf[]): boolean {
  if (old.length !== now.length) return false;
  // Each inventory numbers its checks afresh.
  const spell = (leaves: Leaf[]): string => JSON.stringify(leaves.map((leaf) => ({ ...leaf, checks: undefined })));
  return old.every((leaf, index) => leaf === now[index]) || spell(old) === spell(now);
}

/** The leaves of each spec that the change cannot have touched. A change of the config's rules may touch any. */
export function untouchedSpecs(before: Inventory, after: Inventory, affected: Set<string>): Map<string, Leaf[]> {
  if (!isDeepStrictEqual(before.rules, after.rules)) return new Map();
  const oldLeavesIn = byFile(before.leaves);
  const specs = [...groupBy(after.leaves, ({ file }) => [file])];
  return new Map(specs.filter(([file, leaves]) => !affected.has(file) && areSame(oldLeavesIn(file), leaves)));
}

/** Leaves out the `untouched` specs. Reading bodies is nearly all the cost, so only `affected` specs have theirs read. */
export function readVersion(side: Side, affected: Set<string>, untouched: Map<string, Leaf[]>): SuiteVersion {
  const { tree, env, projectRoot, inventory } = side;
  const { playwrightVersion } = inventory.rules;
  const readBody = createBodyReader({ tree, env, resolver: resolverOf(side), playwrightVersion });
  const factsOf: SuiteVersion['factsOf'] = ({ file, titlePath }) =>
    readBody(path.resolve(projectRoot, file), titlePath);
  const textOf = memoize((file) => textIn(side, file));
  const leaves = inventory.leaves.filter(({ file }) => !untouched.has(file));
  const listedIn = byFile(leaves.filter((leaf) => !leaf.declaredIn));
  return {
    inventory,
    tests: leaves.map((leaf) => ({ leaf, facts: affected.has(leaf.file) ? factsOf(leaf) : undefined })),
    factsOf,
    textOf,
    pathOf: (file) => relativePath(projectRoot, file),
    outlineOf: memoize((file) => {
      const text = textOf(file);
      return text === undefined ? undefined : outlineOf(file, text, listedIn(file));
    }),
  };
}
