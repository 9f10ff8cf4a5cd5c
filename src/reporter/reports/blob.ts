import fs from 'node:fs';
import path from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { z } from 'zod';
import { mergeReports } from '../../host/playwright.js';
import { withTemporaryFolder } from '../../host/temporary.js';
import { type Run, selectionSchema } from '../../model/evidence.js';
import { errorTextCleaner, withoutStack } from '../error-text.js';
import type { ListingOptions } from '../listing.js';
import type { MergedResults } from './merge-recording.js';
import {
  type Checkout,
  importedRun,
  isAbsoluteAnywhere,
  localPath,
  NO_HASHES,
  type Origin,
  slashed,
} from './origin.js';

const MAX_EVENT_BYTES = 500 * 2 ** 20;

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
  origin: Origin;
  shard: Run['selection']['shard'];
}

function eventsIn(zip: Buffer): string {
  let entries: Uint8Array[];
  try {
    entries = Object.values(
      unzipSync(zip, { filter: ({ name, originalSize }) => name === 'report.jsonl' && originalSize < MAX_EVENT_BYTES }),
    );
  } catch {
    throw new Error('it is a damaged or truncated zip file');
  }
  if (!entries[0])
    throw new Error(
      'it is a zip file but no blob report: it has no report.jsonl under 500 MiB. Unpack an artifact first',
    );
  return new TextDecoder().decode(entries[0]);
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
function withLocalErrors({ events, origin }: BlobReport, checkout: Checkout): string {
  return events.replace(/(?<="file":)"(?:[^"\\]|\\.)*"/g, (quoted) => {
    const file: string = JSON.parse(quoted);
    return isAbsoluteAnywhere(file) ? JSON.stringify(localPath(file, origin, checkout)) : quoted;
  });
}

/** Replays one blob through merge-reports. Alone, since a merge loses each blob's shard and ending. */
export function runOfBlob(blob: BlobReport, id: string, checkout: Checkout, playwright: ListingOptions): Promise<Run> {
  return withTemporaryFolder(async (folder) => {
    const zip = zipSync({ 'report.jsonl': Buffer.from(withLocalErrors(blob, checkout)) }, { level: 0 });
    fs.writeFileSync(path.join(folder, 'report.zip'), zip);
    const handoff = path.join(folder, 'results.json');
    const env = { ...(playwright.env ?? process.env), LEAFPROOF_HANDOFF: handoff };
    const { code, stderr } = await mergeReports(folder, { ...playwright, env, reporter: 'reporter' });
    if (code !== 0 || !fs.existsSync(handoff)) {
      const [cause] = errorTextCleaner(folder)(withoutStack(stderr)).split('\n');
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
