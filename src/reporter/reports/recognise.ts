import { type Evidence, evidenceSchema } from '../../model/evidence.js';
import { checked, parseJson } from '../../model/json.js';
import { type BlobReport, parseBlob } from './blob.js';
import { type JsonReport, jsonReportSchema } from './json-schema.js';
import { type TeaReport, teaReportSchema } from './tea.js';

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

/** Tells a file's format by its content, and parses it. Throws the reason if it is of no use. */
export function recognise(bytes: Buffer): Evidence | Report {
  const opening = new TextDecoder().decode(bytes.subarray(0, 1_000));
  if (opening.startsWith('PK')) return { format: 'playwright-blob', content: parseBlob(bytes) };
  const unsupported = UNSUPPORTED.find(([, pattern]) => pattern.test(opening));
  if (unsupported) throw new Error(`it is ${unsupported[0]}; ${SUPPORTED}`);
  const data: Record<string, unknown> = Object(parseJson(bytes));
  if (data.format === 'leafproof-evidence') return checked(data, evidenceSchema);
  if ('suites' in data && 'config' in data)
    return { format: 'playwright-json', content: checked(data, jsonReportSchema) };
  if ('productionFilesTouched' in data || ('specFileCount' in data && 'files' in data))
    return { format: 'tea-atdd-red-check', content: checked(data, teaReportSchema, 'schemaVersion') };
  throw new Error(`it is JSON of an unknown format; ${SUPPORTED}`);
}
