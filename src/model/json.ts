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

export function parseJson(bytes: Uint8Array): unknown {
  const text = decodeText(bytes);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`it is truncated or is not UTF-8 JSON (${messageOf(error)})`);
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
