import path from 'node:path';
import type { Inventory, Leaf, Unresolved } from '../model/inventory.js';
import type { Constants } from '../model/lanes.js';
import { isWithinAny, relativePath } from '../model/paths.js';
import { supportOf } from '../model/projects.js';
import type { Rules } from '../model/rules.js';
import { openCacheFile } from './cache-file.js';
import { collect } from './collection/collect.js';
import { readLikelySpecs } from './head-start.js';
import type { Position } from './interpreter/reading.js';
import { memoize } from './memo.js';
import { createResolver } from './modules/resolver.js';
import { snapshotOf } from './snapshot.js';
import type { SourceTree } from './source-tree.js';
import { hashSources } from './sources.js';
import { createSpecReader, type StoredReadings } from './spec-reader.js';
import { findStrays } from './strays/strays.js';

export interface InventoryOptions {
  tree: SourceTree;
  /** Absolute and real, as is `configDir`. */
  projectRoot: string;
  configDir: string;
  /** Given a promise, it reads likely specs while the config loads. */
  rules: Rules | Promise<Rules>;
  /** Files or folders, relative to the project root. Empty means all. */
  paths: string[];
  /** Environment variables to treat as constants. */
  env?: Constants;
  cache: boolean;
  /** Loads another config, given its absolute path. Undefined if it is not a Playwright config that loads. */
  otherConfigs: (configFile: string) => Promise<Rules | undefined>;
  onProgress?: (done: number, total: number) => void;
}

/** What the source owes under a config's rules. It runs no project code. */
export async function buildInventory(options: InventoryOptions): Promise<Inventory> {
  const { projectRoot, configDir, paths, env, otherConfigs, onProgress } = options;
  const tree = snapshotOf(options.tree);
  // Lanes with different constants would keep evicting each other's readings.
  const variant = env && Object.keys(env).length > 0 ? JSON.stringify(env) : '';
  const cache = options.cache ? openCacheFile<StoredReadings>(configDir, variant) : undefined;
  const relative = memoize((file) => relativePath(projectRoot, file));
  const isInPaths = (file: string): boolean => isWithinAny(relative(file), paths);

  const stored = cache?.read();
  const [rules, guessed] = await Promise.all([
    options.rules,
    // A file that cannot be read matters only if the config collects it, and then it is read again.
    stored ? undefined : readLikelySpecs(options, options.rules).catch(() => undefined),
  ]);

  const inConfigDir = (file: string): string => path.resolve(configDir, file);
  const resolver = createResolver(tree, { tsconfig: rules.tsconfig && inConfigDir(rules.tsconfig) });
  const { specs, collectorsOf, projectsOf } = collect(tree, rules, configDir);
  const scripts = [rules.configFile ?? [], rules.globalScripts].flat().map(inConfigDir);
  const sources = hashSources(tree, resolver, [...scripts, ...specs]);
  const reader = createSpecReader(
    { tree, resolver, playwrightVersion: rules.playwrightVersion, env },
    stored ?? guessed,
    sources,
  );

  const leaves: Leaf[] = [];
  const unresolved: Unresolved[] = [];
  // Narrowing to some tests does not excuse the setup and teardown that they run with.
  const support = supportOf(specs.filter(isInPaths).flatMap(collectorsOf), rules);
  const owed = specs.filter((spec) => isInPaths(spec) || collectorsOf(spec).some((id) => support.has(id)));
  for (const [index, spec] of owed.entries()) {
    const file = relative(spec);
    const isNamed = isInPaths(spec);
    const place = ({ file: declaredIn, line, column }: Position): Pick<Leaf, 'line' | 'column' | 'declaredIn'> =>
      declaredIn === tree.realPath(spec) ? { line, column } : { line, column, declaredIn: relative(declaredIn) };
    const isOwedIn = (id: string): boolean => isNamed || support.has(id);
    const reading = await reader.read(spec);
    for (const { titlePath, at, tags, grepText, ...marks } of reading.leaves) {
      const projects = projectsOf(spec, grepText).filter(isOwedIn);
      if (!isNamed && projects.length === 0) continue;
      const forGrep = grepText !== titlePath.join(' ') && { grepText };
      leaves.push({ file, titlePath, ...place(at), projects, tags: [...rules.tags, ...tags], ...forGrep, ...marks });
    }
    for (const { at, ...cause } of reading.unresolved)
      unresolved.push({ file, ...place(at), projects: collectorsOf(spec).filter(isOwedIn), ...cause });
    onProgress?.(index + 1, owed.length);
  }

  const { read } = reader;
  const search = { tree, resolver, projectRoot, configDir, rules, specs, sources, isInPaths, read, otherConfigs };
  const strays = await findStrays(search);
  const toStore = cache && (reader.toStore() ?? guessed);
  if (toStore) cache.write(toStore);

  return {
    version: 1,
    configDir: relative(configDir),
    rules,
    paths,
    leaves,
    unresolved,
    ...strays,
    sources: Object.fromEntries([...sources].map(([file, hash]) => [relative(file), hash])),
  };
}
