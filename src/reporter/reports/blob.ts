import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import { z } from 'zod';
import type { ProcessResult } from '../../host/process/run.js';
import { withTemporaryFolder } from '../../host/temporary.js';
import { type Run, selectionSchema } from '../../model/evidence.js';
import { errorTextCleaner, withoutStack } from '../error-text.js';
import type { MergedResults } from './merge-recording.js';
import {
  importedRun,
  isAbsoluteAnywhere,
  type LocalCheckout,
  localPath,
  NO_HASHES,
  type ReportOrigin,
  slashed,
} from './origin.js';

const MAX_EVENT_BYTES = 500 * 2 ** 20;
const EVENTS_FILE = 'report.jsonl';
const DAMAGED = 'it is a damaged or truncated zip file';
const DIRECTORY_ENTRY = { signature: 'PK\x01\x02', checksumAt: 16, nameAt: 46 };

/** What merge-reports does not pass on to a reporter. */
const headerSchema = z.object({
  onBlobReportMetadata: z.object({ shard: selectionSchema.shape.shard }),
  onConfigure: z.object({
    config: z.object({ rootDir: z.string(), configFile: z.string().optional(), version: z.string() }),
  }),
  onEnd: z.object({}),
});

export interface BlobReport {
  /** One JSON event a line. */
  events: string;
  origin: ReportOrigin;
  shard: Run['selection']['shard'];
}

/** The checksum that a zip's directory gives for the events. fflate neither checks it nor tells it. */
function statedChecksum(zip: Buffer): number | undefined {
  const { signature, checksumAt, nameAt } = DIRECTORY_ENTRY;
  for (let at = zip.indexOf(signature); at >= 0; at = zip.indexOf(signature, at + 1)) {
    const name = zip.toString('latin1', at + nameAt, at + nameAt + EVENTS_FILE.length);
    if (name === EVENTS_FILE) return zip.readUInt32LE(at + checksumAt);
  }
  return undefined;
}

function eventsIn(zip: Buffer): string {
  let events: Uint8Array | undefined;
  try {
    const files = unzipSync(zip, {
      filter: (file) => file.name === EVENTS_FILE && file.originalSize < MAX_EVENT_BYTES,
    });
    events = files[EVENTS_FILE];
  } catch {
    throw new Error(DAMAGED);
  }
  if (!events)
    throw new Error(
      'it is a zip file but no blob report: it has no report.jsonl under 500 MiB. Unpack an artifact first',
    );
  // Damage can leave valid events: one wrong bit changes a word in every place that repeats it.
  if (crc32(events) !== statedChecksum(zip)) throw new Error(DAMAGED);
  return new TextDecoder().decode(events);
}

/** Keeps the events and drops the attachments, which prove nothing. */
export function parseBlob(zip: Buffer): BlobReport {
  const events = eventsIn(zip);
  const lines = events.match(/^\{"method":"(onBlobReportMetadata|onConfigure|onEnd)"[^\n]*/gm) ?? [];
  const header = headerSchema.safeParse(
    Object.fromEntries(lines.map((line) => JSON.parse(line)).map(({ method, params }) => [method, params])),
  );
  if (!header.success) throw new Error('it is a blob report without its beginning or its end');
  const { rootDir, configFile, version } = header.data.onConfigure.config;
  const origin = {
    rootDir,
    version,
    configFile: configFile ? path.posix.join(slashed(rootDir), slashed(configFile)) : null,
  };
  return { events, origin, shard: header.data.onBlobReportMetadata.shard };
}

/** merge-reports moves the locations of tests and steps to this checkout, but not those of errors. */
function withLocalErrors({ events, origin }: BlobReport, checkout: LocalCheckout): string {
  return events.replace(/(?<="file":)"(?:[^"\\]|\\.)*"/g, (quoted) => {
    const file: string = JSON.parse(quoted);
    return isAbsoluteAnywhere(file) ? JSON.stringify(localPath(file, origin, checkout)) : quoted;
  });
}

/** Runs Playwright's merge-reports on a folder, with leafproof's reporter and these variables added. */
export type MergeReports = (folder: string, env: NodeJS.ProcessEnv) => Promise<ProcessResult>;

/** Replays one blob through merge-reports. Alone, since a merge loses each blob's shard and ending. */
export function replayBlob(blob: BlobReport, id: string, checkout: LocalCheckout, merge: MergeReports): Promise<Run> {
  return withTemporaryFolder(async (folder) => {
    const zip = zipSync({ [EVENTS_FILE]: Buffer.from(withLocalErrors(blob, checkout)) }, { level: 0 });
    fs.writeFileSync(path.join(folder, 'report.zip'), zip);
    const handoff = path.join(folder, 'results.json');
    const { code, stderr } = await merge(folder, { LEAFPROOF_HANDOFF: handoff });
    if (code !== 0 || !fs.existsSync(handoff)) {
      const [cause] = errorTextCleaner(folder, [], checkout.configDir)(withoutStack(stderr)).split('\n');
      throw new Error(`Playwright's merge-reports refused it: ${cause}`);
    }
    const limits = [
      `A blob report ${NO_HASHES}`,
      'A blob report does not give its command line, so a run that updated or ignored snapshots goes unnoticed.',
    ];
    const selection = { filters: [], ...(blob.shard && { shard: blob.shard }) };
    const results: MergedResults = JSON.parse(fs.readFileSync(handoff, 'utf8'));
    return importedRun({ id, importedFrom: 'playwright-blob', limits, selection, ...results }, blob.origin, checkout);
  });
}
