import type { core, ZodSafeParseResult, ZodType } from 'zod';
import { messageOf } from './errors.js';

/** Drops a byte order mark. Any other encoding is refused, since it would be misread. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not UTF-8 text. Save it as UTF-8: Windows PowerShell's > writes UTF-16");
  }
}

/** Finding the line takes some twenty parses. */
const MAX_SEARCHED = 1_000_000;

/** Whether more text could make `start` JSON. Node gives a position for only some errors. */
function canContinue(start: string): boolean {
  try {
    JSON.parse(start);
    return true;
  } catch (error) {
    return new RegExp(`^Unexpected end|at position ${start.length}\\b`).test(messageOf(error));
  }
}

function syntaxFault(text: string, message: string): string {
  if (canContinue(text)) return `it is ${text.trim() ? 'truncated' : 'empty'}: the JSON ends too early`;
  if (text.length > MAX_SEARCHED) return `it is not JSON (${message})`;
  let [at, end] = [0, text.length];
  while (end - at > 1) {
    const middle = (at + end) >> 1;
    if (canContinue(text.slice(0, middle))) at = middle;
    else end = middle;
  }
  const before = text.slice(0, at).trimEnd();
  const fault = (upTo: string, cause: string): string => `it is not JSON: line ${upTo.split('\n').length} has ${cause}`;
  if (before.endsWith(',') && /[\]}]/.test(text.charAt(at))) return fault(before, 'a trailing comma');
  if (/^\/[/*]/.test(text.slice(at))) return fault(text.slice(0, at), 'a comment');
  return fault(text.slice(0, at), `an error (${message.replace(/( in JSON)? at position .*|(?<='), .*/s, '')})`);
}

export function parseJson(bytes: Uint8Array): unknown {
  const text = decodeText(bytes);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(syntaxFault(text, messageOf(error)));
  }
}

/** A zod error as one line that names the first wrong field. */
export function describeMismatch({ issues: [issue] }: { issues: { path: PropertyKey[]; message: string }[] }): string {
  return [issue?.path.join('.'), issue?.message].filter(Boolean).join(': ');
}

/** Without this, zod describes every wrong item of a list, and a million of them exhaust the heap. */
const FIRST_ISSUE: core.ParseContextInternal = { abortEarly: true };

function parsedBy<T>(schema: ZodType<T>, data: unknown): ZodSafeParseResult<T> {
  try {
    return schema.safeParse(data, FIRST_ISSUE as core.ParseContext<core.$ZodIssue>);
  } catch (error) {
    throw error instanceof RangeError ? new Error('it nests too deeply') : error;
  }
}

/** Throws the first wrong field. A later format is named as such, whatever else has changed in it. */
export function checked<T>(data: unknown, schema: ZodType<T>, versionField = 'version'): T {
  const parsed = parsedBy(schema, data);
  if (parsed.success) return parsed.data;
  const version: unknown = Object(data)[versionField];
  if (typeof version === 'number' && version > 1)
    throw new Error(`its format version is ${version}, and this leafproof reads version 1; upgrade leafproof`);
  throw new Error(describeMismatch(parsed.error));
}
