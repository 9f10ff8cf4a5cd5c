// The files of a change: which differ, what role each has, and which specs they can affect.
import path from 'node:path';
import { groupBy, memoize } from '../model/collections.js';
import { isScript, relativePath } from '../model/paths.js';
import { isSpec, type ProjectFiles, type Role, type RoleContext, roleOf } from '../project/roles.js';
import { type Side, textIn } from '../scope/inventory.js';
import { createResolver } from '../scope/modules/resolver.js';
import type { ProjectResolver } from '../scope/modules/resolver-types.js';
import { localImports } from '../scope/sources.js';
import { importsTestApi } from './test-api.js';

export interface ChangedFile {
  /** From the project root. */
  file: string;
  role: Role;
  status: 'added' | 'removed' | 'modified';
}

export function resolverOf({ tree, projectRoot, inventory: { configDir, rules } }: Side): ProjectResolver {
  return createResolver(tree, { tsconfig: rules.tsconfig && path.resolve(projectRoot, configDir, rules.tsconfig) });
}

function exists({ tree, projectRoot }: Side, file: string): boolean {
  return tree.kind(path.join(projectRoot, file)) !== undefined;
}

/** Gives the files, among `importers`, that import a file. */
function importersAmong(importers: string[], side: Side): (file: string) => string[] {
  const resolver = resolverOf(side);
  const absolute = (file: string): string => path.resolve(side.projectRoot, file);
  const importsOf = (file: string): string[] => side.imports?.get(file) ?? localImports(side.tree, resolver, file);
  const byImport = groupBy(importers, (importer) => importsOf(absolute(importer)));
  return (file) => byImport.get(absolute(file)) ?? [];
}

/** The specs, and the files that they import, whose text differs or that only one side has. */
export function differingSources(before: Side, after: Side): string[] {
  const [old, now] = [before.inventory.sources, after.inventory.sources];
  return [
    ...Object.keys(old).filter((file) => old[file] !== now[file]),
    ...Object.keys(now).filter((file) => !Object.hasOwn(old, file)),
  ];
}

/** The `differing` sources, and all that import one, however indirectly. */
export function affectedSources(before: Side, after: Side, differing: string[]): Set<string> {
  const affected = new Set(differing);
  // Playwright lets no spec import another.
  const shared = differing.filter((file) => !isSpec(file, before.inventory) && !isSpec(file, after.inventory));
  if (shared.length === 0) return affected;

  const graphs = [before, after].map((side) => importersAmong(Object.keys(side.inventory.sources), side));
  for (const file of affected) for (const importer of graphs.flatMap((of) => of(file))) affected.add(importer);
  return affected;
}

function filesOf(side: Side): ProjectFiles {
  return {
    inventory: side.inventory,
    has: (file) => exists(side, file),
    importsTestApi: (file) => isScript(file) && importsTestApi(file, textIn(side, file) ?? ''),
  };
}

/** Gives the role of any file. `differing` are the files of the change. */
export function rolesIn(before: Side, after: Side, differing: string[]): (file: string) => Role {
  const stemOf = (file: string): string => file.replace(/(\/index)?\.\w+$/, '');
  let oldStems: Set<string> | undefined;
  let importersOf: ((file: string) => string[]) | undefined;
  const context: RoleContext = {
    before: filesOf(before),
    after: filesOf(after),
    servesProduct(file) {
      oldStems ??= new Set(Object.keys(before.inventory.sources).map(stemOf));
      if (oldStems.has(stemOf(file))) return true;
      importersOf ??= importersAmong(differing, after);
      // A set visits what is added to it, and ends on a circle of imports.
      const importers = new Set(importersOf(file));
      for (const importer of importers) {
        const isNew = !exists(before, importer);
        if (roleOf(importer, { ...context, servesProduct: () => false }) === 'product') return true;
        if (isNew) for (const next of importersOf(importer)) importers.add(next);
      }
      return false;
    },
  };
  return memoize((file) => roleOf(file, context));
}

export function statusOf(file: string, before: Side, after: Side): ChangedFile['status'] {
  if (!exists(before, file)) return 'added';
  return exists(after, file) ? 'modified' : 'removed';
}

/** `before`, with the product code of `after` wherever its tests import some. */
export function overProductOf(after: Side, before: Side, productFiles: Set<string>): Side {
  const readText = (absolute: string): string | undefined => {
    const file = relativePath(before.projectRoot, absolute);
    return (productFiles.has(file) ? textIn(after, file) : undefined) ?? before.tree.readText(absolute);
  };
  return productFiles.size === 0 ? before : { ...before, tree: { ...before.tree, readText } };
}
