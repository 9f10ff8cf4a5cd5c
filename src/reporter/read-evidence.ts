import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isFolder } from '../host/files.js';
import { inputBytes } from '../host/input-file.js';
import { messageOf } from '../model/errors.js';
import { type Evidence, evidenceSchema } from '../model/evidence.js';
import { checked, parseJson } from '../model/json.js';
import { relativePath } from '../model/paths.js';
import { type BlobReport, parseBlob } from './reports/blob.js';
import { type JsonReport, jsonReportSchema } from './reports/json-report.js';
import { type TeaReport, teaReportSchema } from './reports/tea.js';

/** Another reporter's file. It becomes a run only beside the config. */
export type Report =
  | { format: 'playwright-json'; content: JsonReport }
  | { format: 'playwright-blob'; content: BlobReport }
  | { format: 'tea-atdd-red-check'; content: TeaReport };

const SUPPORTED =
  "leafproof reads its own evidence, Playwright's JSON and blob reports, and tea-atdd-red-check reports";

const UNSUPPORTED: [name: string, opening: RegExp][] = [
  ['a JUnit XML report', /^\s*<[\s\S]*?(?<=<)testsuites?\b/],
  ['an HTML page', /^\s*<[\s\S]*?(?<=<)(!doctype html|html)\b/i],
  ['an XML file', /^\s*</],
];

const UNKNOWN_JSON = `it is JSON of an unknown format; ${SUPPORTED}`;
/** Parsing takes many times a file's size in memory, so a larger file must first show the words of a known format. */
const MAX_BLIND_BYTES = 1 << 20;
const FORMAT_WORDS = [
  ['"leafproof-evidence"'],
  ['"suites"', '"rootDir"'],
  ['"productionFilesTouched"'],
  ['"specFileCount"'],
];

/** Tells a file's format by its content, and parses it. Throws the reason if it is of no use. */
function recognise(bytes: Buffer): Evidence | Report {
  const opening = new TextDecoder().decode(bytes.subarray(0, 1_000));
  if (opening.startsWith('PK')) return { format: 'playwright-blob', content: parseBlob(bytes) };
  const unsupported = UNSUPPORTED.find(([, pattern]) => pattern.test(opening));
  if (unsupported) throw new Error(`it is ${unsupported[0]}; ${SUPPORTED}`);
  const mayBeKnown = (): boolean => FORMAT_WORDS.some((words) => words.every((word) => bytes.includes(word)));
  // UTF-16 has zero bytes, and gets its own message before it is parsed.
  if (bytes.length > MAX_BLIND_BYTES && !opening.includes('\0') && !mayBeKnown()) throw new Error(UNKNOWN_JSON);
  const data: Record<string, unknown> = Object(parseJson(bytes));
  if (data.format === 'leafproof-evidence') return checked(data, evidenceSchema);
  if ('suites' in data && 'config' in data)
    return { format: 'playwright-json', content: checked(data, jsonReportSchema) };
  if ('productionFilesTouched' in data || ('specFileCount' in data && 'files' in data))
    return { format: 'tea-atdd-red-check', content: checked(data, teaReportSchema, 'schemaVersion') };
  throw new Error(UNKNOWN_JSON);
}

export interface ReportFile {
  /** From the project root. */
  path: string;
  digest: string;
  report: Report;
}

/** A folder is searched in depth, as CI downloads each job's artifact into a folder of its own. */
export function filesAt(target: string): string[] {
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
