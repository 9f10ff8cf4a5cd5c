import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { messageOf } from '../model/errors.js';
import { type Evidence, evidenceSchema } from '../model/evidence.js';
import { describeMismatch, parseJson } from '../model/json.js';
import { relativePath } from '../model/paths.js';

const MAX_BYTES = 500 * 2 ** 20;

/** A folder is searched in depth, as CI downloads each job's artifact into a folder of its own. */
function filesAt(target: string): string[] {
  if (!fs.statSync(target, { throwIfNoEntry: false })?.isDirectory()) return [target];
  const names = fs.readdirSync(target, { recursive: true, encoding: 'utf8' });
  const candidates = names.filter((name) => /\.json$/i.test(name) && !path.basename(name).startsWith('.'));
  return candidates.sort().map((name) => path.join(target, name));
}

function parseEvidence(bytes: Buffer): Evidence {
  const data = parseJson(bytes) as { format?: unknown; version?: unknown } | null;
  if (data?.format !== 'leafproof-evidence') throw new Error('it is not a leafproof evidence file');
  if (data.version !== 1) throw new Error(`its format version is ${data.version}; upgrade leafproof`);
  const parsed = evidenceSchema.safeParse(data);
  if (!parsed.success) throw new Error(`it is damaged at ${describeMismatch(parsed.error)}`);
  return parsed.data;
}

function reasonOf(error: unknown): string {
  if (error instanceof SyntaxError) return 'it is truncated or is not JSON';
  return (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'it does not exist' : messageOf(error);
}

/** Reads every file, and every `.json` file in every folder. One that cannot be used is kept as `unreadable`. */
export function readEvidenceAt(targets: string[], projectRoot: string): Evidence[] {
  const seen = new Set<string>();
  return targets.flatMap(filesAt).flatMap((file): Evidence[] => {
    try {
      if (fs.statSync(file).size > MAX_BYTES) throw new Error('it is larger than 500 MiB');
      const bytes = fs.readFileSync(file);
      const digest = createHash('sha256').update(bytes).digest('hex');
      if (seen.has(digest)) return [];
      seen.add(digest);
      return [parseEvidence(bytes)];
    } catch (error) {
      return [{ status: 'unreadable', path: relativePath(projectRoot, file), reason: reasonOf(error) }];
    }
  });
}
