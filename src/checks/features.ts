import fs from 'node:fs';
import path from 'node:path';
import type { Inventory, Unresolved } from '../model/inventory.js';
import { relativePath } from '../model/paths.js';
import { diskTree } from '../scope/source-tree.js';

const GENERATED_NAME = /\.feature\.spec\.js$/;
const GENERATED_FROM = /^(?:\/\/|\/\*\*) Generated from: (.+\.feature)/m;
/** A checkout writes committed specs and their features in any order. */
const CHECKOUT_MILLISECONDS = 10_000;

function featuresIn(folder: string): string[] {
  return diskTree.list(folder).flatMap(({ name, kind }) => {
    if (kind === 'directory') return /^(node_modules$|\.)/.test(name) ? [] : featuresIn(path.join(folder, name));
    return kind === 'file' && name.endsWith('.feature') ? path.join(folder, name) : [];
  });
}

/** playwright-bdd writes all its specs at once, so a feature that is newer than them has scenarios that none may hold. */
export function outdatedByFeatures({ leaves, configDir, tracked = {} }: Inventory, root: string): Unresolved[] {
  const specs = new Map(leaves.filter(({ file }) => GENERATED_NAME.test(file)).map((leaf) => [leaf.file, leaf]));
  const writtenAt = (file: string): number => fs.statSync(path.resolve(root, file)).mtimeMs;
  const searched = new Set<string>();
  return [...specs.values()].flatMap(({ file, projects }) => {
    const source = GENERATED_FROM.exec(diskTree.readText(path.resolve(root, file)) ?? '')?.[1];
    // A new feature may lie in another folder under the same top one.
    const top = source && path.resolve(root, configDir, /^(\.\.[\\/])*[^\\/]+(?=[\\/])/.exec(source)?.[0] ?? '');
    if (!top || searched.has(top)) return [];
    searched.add(top);
    const generatedAt = writtenAt(file) + (Object.hasOwn(tracked, file) ? CHECKOUT_MILLISECONDS : 0);
    const newer = featuresIn(top).find((feature) => writtenAt(feature) > generatedAt);
    if (!newer) return [];
    const reason = `the generated specs are stale: ${relativePath(root, newer)} is newer. Run bddgen`;
    return { file, line: 1, column: 1, projects, reason };
  });
}
