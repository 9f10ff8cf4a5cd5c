import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isFolder } from '../host/files.js';
import { inputBytes } from '../host/input-file.js';
import { messageOf } from '../model/errors.js';
import type { Evidence } from '../model/evidence.js';
import { relativePath } from '../model/paths.js';
import { type Report, recognise } from './reports/recognise.js';

export interface ReportFile {
  /** From the project root. */
  path: string;
  digest: string;
  report: Report;
}

/** A folder is searched in depth, as CI downloads each job's artifact into a folder of its own. */
function filesAt(target: string): string[] {
  if (!isFolder(target)) return [target];
  const names = fs.readdirSync(target, { recursive: true, encoding: 'utf8' }).sort();
  // An earlier merge-reports leaves the blobs' attachments beside them.
  const visible = names.filter((name) => !/(^|[\\/])(\.[^\\/]*|resources[\\/][0-9a-f]{40}\.\w+)$/.test(name));
  const readable = visible.filter((name) => /\.(json|zip)$/i.test(name));
  // With nothing else there, an unsupported report is read so that the verdict can name it.
  const found = readable.length > 0 ? readable : visible.filter((name) => /\.(xml|html)$/i.test(name));
  // An artifact's folder is often named after the file in it.
  return found.map((name) => path.join(target, name)).filter((file) => !isFolder(file));
}

/** Reads every file, and the `.json` and `.zip` files in every folder. One that cannot be used is kept as `unreadable`. */
export function readFilesAt(targets: string[], projectRoot: string): { evidence: Evidence[]; reports: ReportFile[] } {
  const seen = new Set<string>();
  const evidence: Evidence[] = [];
  const reports: ReportFile[] = [];
  for (const file of targets.flatMap(filesAt)) {
    const name = relativePath(projectRoot, file);
    try {
      const bytes = inputBytes('evidence', file);
      const digest = createHash('sha256').update(bytes).digest('hex');
      if (seen.has(digest)) continue;
      seen.add(digest);
      const found = recognise(bytes);
      if ('content' in found) reports.push({ path: name, digest, report: found });
      else evidence.push(found);
    } catch (error) {
      evidence.push({ status: 'unreadable', path: name, reason: messageOf(error) });
    }
  }
  return { evidence, reports };
}

/** For places that only leafproof's reporter writes to. */
export function readEvidenceAt(targets: string[], projectRoot: string): Evidence[] {
  const { evidence, reports } = readFilesAt(targets, projectRoot);
  const reason = "it is another reporter's file; name it with --evidence to use it";
  return [...evidence, ...reports.map(({ path }): Evidence => ({ status: 'unreadable', path, reason }))];
}
