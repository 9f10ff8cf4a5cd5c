import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { SourceOptions } from './collected-tests.js';
import { createResolver } from './modules/resolver.js';
import { snapshotOf } from './snapshot.js';
import { createSpecReader, type StoredReadings } from './spec-reader.js';
import { createPlaywrightReach } from './strays/playwright-reach.js';

const USUAL_SPEC_NAME = /\.(spec|test|e2e)\.[cm]?[jt]sx?$/;

/**
 * Reads the files that look like specs for as long as the config is loading in its own process, and no longer.
 * The result is checked like any stored reading, so a wrong guess, or a config that writes specs, only wastes it.
 */
export async function readLikelySpecs(
  { tree: source, configDir, env, checks }: SourceOptions,
  loading: unknown,
): Promise<StoredReadings | undefined> {
  let isLoading = true;
  void Promise.allSettled([loading]).then(() => {
    isLoading = false;
  });
  await setImmediate();
  if (!isLoading) return undefined;

  const tree = snapshotOf(source);
  const resolver = createResolver(tree);
  const manifest = resolver.resolve('@playwright/test/package.json', path.join(configDir, 'config'), 'require');
  if (!manifest) return undefined;
  const playwrightVersion: string = JSON.parse(tree.readText(manifest) ?? '').version;
  const reader = createSpecReader({ tree, resolver, playwrightVersion, env, checks });
  const reachesPlaywright = createPlaywrightReach(tree, resolver);
  const folders = [configDir];
  for (const folder of folders) {
    for (const { name, kind } of tree.list(folder)) {
      const file = path.join(folder, name);
      if (kind === 'directory' && name !== 'node_modules' && !name.startsWith('.')) folders.push(file);
      if (kind === 'file' && USUAL_SPEC_NAME.test(name) && reachesPlaywright(file)) await reader.read(file);
      await setImmediate();
      if (!isLoading) return reader.toStore();
    }
  }
  return reader.toStore();
}
