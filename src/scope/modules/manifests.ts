import path from 'node:path';
import { memoize } from '../../model/collections.js';
import type { SourceTree } from '../source-tree.js';

/** A package.json. Nothing has checked its fields. */
type PackageJson = Record<string, unknown>;

export interface Manifests {
  /** Empty if it does not parse. */
  at(folder: string): PackageJson | undefined;
  nearest(folder: string): PackageJson | undefined;
}

export function createManifests(tree: SourceTree): Manifests {
  const at = memoize((folder): PackageJson | undefined => {
    const file = path.join(folder, 'package.json');
    if (tree.kind(file) !== 'file') return undefined;
    try {
      return { ...JSON.parse(tree.readText(file) ?? '') };
    } catch {
      return {};
    }
  });
  const nearest = memoize((folder): PackageJson | undefined => {
    const parent = path.dirname(folder);
    return at(folder) ?? (parent === folder ? undefined : nearest(parent));
  });
  return { at, nearest };
}
