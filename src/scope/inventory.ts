import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Inventory } from '../model/inventory.js';
import { relativePath } from '../model/paths.js';
import type { Rules } from '../model/rules.js';
import { openCacheFile } from './cache-file.js';
import { type CollectedTests, readCollectedTests, type SourceOptions } from './collected-tests.js';
import { readLikelySpecs } from './head-start.js';
import { diskTree, type SourceTree } from './source-tree.js';
import type { StoredReadings } from './spec-reader.js';
import { findStrays } from './strays/strays.js';

export interface InventoryOptions extends SourceOptions {
  /** Given a promise, it reads specs while the config loads. */
  rules: Rules | Promise<Rules>;
  cache: boolean;
  /** Loads another config, given its absolute path. Undefined if it is not a Playwright config that loads. */
  otherConfigs?: (configFile: string) => Promise<Rules | undefined>;
}

/** One state of a suite, as a comparison takes it. */
export interface Side extends Pick<SourceOptions, 'projectRoot' | 'env'> {
  /** Gives the very texts that the inventory was made from. */
  tree: SourceTree;
  inventory: Inventory;
  /** The local imports of each source, by absolute path. */
  imports?: CollectedTests['imports'];
}

/** The text of a file, by its path from the project root. */
export function textIn({ tree, projectRoot }: Side, file: string): string | undefined {
  return tree.readText(path.join(projectRoot, file));
}

interface Stored extends StoredReadings {
  /** Only a guess at the next run's, since a config can depend on anything. */
  rules: Rules;
}

/** While the config loads, works from the last rules or else from file names. `guessed` is what that newly read. */
async function readEarly(
  options: InventoryOptions,
  stored?: Stored,
): Promise<{ tests?: CollectedTests; guessed?: StoredReadings }> {
  if (!(options.rules instanceof Promise)) return {};
  if (!stored) return { guessed: await readLikelySpecs(options, options.rules) };
  const tests = await readCollectedTests(options, stored.rules, stored);
  return { tests, guessed: tests.reader.toStore() };
}

export async function readSide(options: InventoryOptions): Promise<Side> {
  const { projectRoot, configDir, paths, env, memory, otherConfigs = async () => undefined } = options;
  // Lanes with different constants would keep evicting each other's readings.
  const constants = env && Object.keys(env).length > 0 ? JSON.stringify(env) : '';
  const variant = options.checks ? `${constants} with checks` : constants;
  const remembered = memory?.readings;
  const cache = options.cache && !remembered ? openCacheFile<Stored>(configDir, variant) : undefined;
  const stored = cache?.read();
  const [rules, early] = await Promise.all([
    options.rules,
    // A file that cannot be read matters only if the config collects it, and then it is read again.
    remembered ? undefined : readEarly(options, stored).catch(() => undefined),
  ]);
  const hasSameRules = isDeepStrictEqual(rules, stored?.rules);
  // A config may write spec files as it loads.
  const tests =
    early?.tests && hasSameRules && early.tests.tree.isCurrent()
      ? early.tests
      : await readCollectedTests(options, rules, remembered ?? early?.guessed ?? stored);

  const { reader, leaves, unresolved, hashes } = tests;
  const strays = await findStrays({ ...tests, projectRoot, configDir, read: reader.read, otherConfigs });
  // A revision borrows the work tree's readings and leaves them, or the two would keep evicting each other.
  if (cache && (options.tree === diskTree || !stored)) {
    const readings = reader.toStore() ?? early?.guessed ?? (hasSameRules ? undefined : stored);
    if (readings) cache.write({ ...readings, rules });
  }
  if (memory) memory.readings = reader.toStore() ?? remembered ?? early?.guessed ?? stored;
  const filesLeftOut = tests.specs.length - tests.owed.length;
  const inventory: Inventory = {
    version: 1,
    configDir: relativePath(projectRoot, configDir),
    rules,
    paths,
    ...(filesLeftOut > 0 && { filesLeftOut }),
    leaves,
    ...(options.checks && { checks: tests.checks }),
    unresolved,
    ...strays,
    sources: hashes,
  };
  return { tree: tests.tree, projectRoot, env, inventory, imports: tests.imports };
}

/** What the source owes under a config's rules. It runs no project code. */
export async function buildInventory(options: InventoryOptions): Promise<Inventory> {
  return (await readSide(options)).inventory;
}
