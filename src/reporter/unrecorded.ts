// Runs that the reporter did not see. Earlier evidence must not stand in for them.
import fs from 'node:fs';
import path from 'node:path';
import { textIfPlain } from '../host/files.js';
import type { ConfigLocation } from '../host/playwright.js';
import type { Evidence } from '../model/evidence.js';
import { relativePath } from '../model/paths.js';
import { evidenceFolder, newMarker, saveRun } from './evidence-folder.js';
import { envDigests, nearbySettings } from './job.js';
import { filesAt } from './read-evidence.js';

/** Records a run whose config did not load. It names no machine, so the next run removes it. */
export function markUnstarted(config: ConfigLocation, lane?: string): void {
  const folder = evidenceFolder(config.dir);
  const job = lane ? { lane, env: envDigests(nearbySettings(config.dir).lanes.get(lane) ?? {}) } : undefined;
  const marker = newMarker(config, job, '');
  try {
    if (fs.existsSync(folder)) saveRun(folder, marker.id, JSON.stringify(marker));
  } catch {
    // `verify` refuses a folder that cannot be written.
  }
}

const writtenAt = (file: string): number => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Playwright notes how its last run ended, whatever the reporters. `targets` are where `evidence` was read. */
export function laterFailures(evidence: Evidence[], targets: string[], configDirs: string[], root: string): Evidence[] {
  const outputs = evidence.flatMap((item) => ('outputs' in item ? item.outputs : []));
  const notes = configDirs.flatMap((dir) => outputs.map((output) => path.resolve(dir, output, '.last-run.json')));
  const recordedAt = Math.max(...targets.flatMap(filesAt).map(writtenAt));
  const reason = "it shows that a later run failed without leafproof's reporter; run the tests again with it";
  return [...new Set(notes)]
    .filter((note) => /"status":\s*"(?!passed)/.test(textIfPlain(note) ?? '') && writtenAt(note) > recordedAt)
    .map((note) => ({ status: 'unreadable', path: relativePath(root, note), reason }));
}
