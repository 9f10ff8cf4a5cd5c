import { repositoryRoot } from '../host/git.js';
import { locateConfig } from '../host/playwright.js';
import { trackedHashes } from '../host/work-tree.js';
import type { Run } from '../model/evidence.js';
import type { Inventory } from '../model/inventory.js';
import type { Rules } from '../model/rules.js';
import { rebaser } from '../reconcile/rebase.js';
import { loadRules } from '../reporter/listing.js';
import { withHashesOf } from '../reporter/recorded-sources.js';
import { buildInventory } from '../scope/inventory.js';
import { diskTree } from '../scope/source-tree.js';
import { rejectingComputed, withListed } from './dynamic.js';
import { type Project, playwrightIn } from './project.js';

/** `runs` are the runs to be judged, whose listings --allow-dynamic prefers. */
export async function inventoryOf(
  project: Project,
  rules: Rules | Promise<Rules>,
  runs: Run[] = [],
): Promise<Inventory> {
  const { root, config, paths, cache, onProgress } = project;
  // Without a git that can read this checkout, the verdict says what was not compared.
  const tracked = repositoryRoot(config.dir) ? trackedHashes(config.dir) : undefined;
  tracked?.catch(() => {});
  const inventory = await buildInventory({
    tree: diskTree,
    projectRoot: root,
    configDir: config.dir,
    rules,
    paths,
    env: project.constants,
    cache,
    otherConfigs: (file) =>
      loadRules({ ...playwrightIn(project), config: locateConfig(root, file) }).catch(() => undefined),
    onProgress: (done, total) => onProgress?.(`Reading spec files: ${done} of ${total}`),
  });
  project.signal?.throwIfAborted();
  const { file, hashes } = rebaser(inventory.configDir);
  const recorded = runs.flatMap((run) => Object.keys(run.sources).map(file));
  const complete: Inventory = {
    ...inventory,
    sources: withHashesOf(recorded, inventory.sources, root),
    tracked: await tracked?.then(hashes, () => undefined),
  };
  if (project.literalOnly) return rejectingComputed(complete);
  return project.allowDynamic ? withListed(complete, project, runs) : complete;
}
