import fs from 'node:fs';
import path from 'node:path';
import type { Run } from '../model/evidence.js';
import type { Inventory, Unresolved } from '../model/inventory.js';
import { isScript } from '../model/paths.js';
import { rebaser } from '../model/rebase.js';
import { evidenceFolder, runFile } from '../reporter/evidence-folder.js';

/** No run has a hash of a data file that git ignores, so only its time shows that it was edited since. */
export function outdatedByData(inventory: Inventory, runs: Run[], root: string): Unresolved[] {
  const { sources, tracked = {}, configDir, leaves } = inventory;
  const statOf = (file: string): fs.Stats | undefined =>
    fs.statSync(path.resolve(root, file), { throwIfNoEntry: false });
  // In a checkout made after the run, as a merging job has, every file is newer.
  const checkedOutAt = statOf('.')?.birthtimeMs ?? 0;
  const watched = runs.filter(({ unversioned, startedAt }) => unversioned && Date.parse(startedAt) >= checkedOutAt);
  const folder = evidenceFolder(path.resolve(root, configDir));
  // A global setup may write the data before the specs load. Then it need only be older than the evidence.
  const loadedBy = ({ id, rules, startedAt }: Run): number =>
    (rules.globalScripts.length > 0 && statOf(runFile(folder, id))?.mtimeMs) || Date.parse(startedAt);
  const oldest = Math.min(...watched.map(loadedBy));
  const isNewer = (file: string): boolean => (statOf(file)?.mtimeMs ?? 0) > oldest;
  const newer = Object.keys(sources).filter(
    (file) => !isScript(file) && !Object.hasOwn(tracked, file) && isNewer(file),
  );
  if (newer.length === 0) return [];

  const names = runs.flatMap((run) => Object.keys({ ...run.sources, ...run.unversioned, ...run.git?.untracked }));
  const hashed = new Set(names.map(rebaser(configDir).file));
  const projects = [...new Set(leaves.flatMap((leaf) => leaf.projects))];
  const reason = 'tests come from this file, which was written after the run began. Run them again';
  return newer.filter((file) => !hashed.has(file)).map((file) => ({ file, line: 1, column: 1, projects, reason }));
}
