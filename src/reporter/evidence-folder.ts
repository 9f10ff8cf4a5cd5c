import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../host/atomic-write.js';
import { namesIn, writeStamp } from '../host/files.js';
import { makeIgnoredFolder } from '../host/ignored-folder.js';
import type { ConfigLocation } from '../host/playwright.js';
import type { Run, UnfinishedRun } from '../model/evidence.js';
import { EVIDENCE_FOLDER } from '../model/own-files.js';

const RUN_FILE = /^run-[\da-f-]{36}\.json$/;

export function evidenceFolder(configDir: string, named?: string): string {
  return path.resolve(configDir, process.env.LEAFPROOF_OUTPUT_DIR || named || EVIDENCE_FOLDER);
}

export function newMarker({ file }: ConfigLocation, job: UnfinishedRun['job'], machine: string): UnfinishedRun {
  return {
    format: 'leafproof-evidence',
    version: 1,
    id: randomUUID(),
    startedAt: new Date().toISOString(),
    configFile: file,
    job,
    status: 'unfinished',
    pid: process.pid,
    machine,
  };
}

export function runFile(folder: string, id: string): string {
  return path.join(folder, `run-${id}.json`);
}

/** Writes by rename, so that a reader sees the old state or the new one and never a part. */
export function saveRun(folder: string, id: string, text: string): void {
  makeIgnoredFolder(folder);
  writeAtomically(runFile(folder, id), text);
}

/** Touches only files named as runs. A damaged one may have held a failure, so it goes only with `clearsDamaged`. */
export async function pruneRuns(
  folder: string,
  isObsolete: (run: Run | UnfinishedRun) => Promise<boolean>,
  clearsDamaged: boolean,
): Promise<void> {
  for (const name of namesIn(folder).filter((entry) => RUN_FILE.test(entry))) {
    const file = path.join(folder, name);
    const stamp = writeStamp(file);
    const obsolete = await fs.promises
      .readFile(file, 'utf8')
      .then((text) => isObsolete(JSON.parse(text)))
      .catch(() => clearsDamaged);
    // A run beside this one may have finished and exited since its marker was read.
    if (obsolete && writeStamp(file) === stamp) fs.rmSync(file, { force: true });
  }
}
