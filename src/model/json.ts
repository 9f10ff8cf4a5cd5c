import type { ZodType } from 'zod';
import { LeafproofError, messageOf } from './errors.js';

/** Parses a JSON file as editors save it: the decoder drops a byte order mark. */
export function parseJson(bytes: Uint8Array): unknown {
  return JSON.parse(new TextDecoder().decode(bytes));
}

/** A zod error as one line that names the first wrong field. */
export function describeMismatch({ issues: [issue] }: { issues: { path: PropertyKey[]; message: string }[] }): string {
  return [issue?.path.join('.'), issue?.message].filter(Boolean).join(': ');
}

/** A file that people write, checked against its schema. */
export function parseOwnFile<T>(name: string, bytes: Uint8Array, schema: ZodType<T>): T {
  let data: unknown;
  try {
    data = parseJson(bytes);
  } catch (error) {
    throw new LeafproofError('config', `${name}: it is not UTF-8 JSON (${messageOf(error)})`);
  }
  const parsed = schema.safeParse(data);
  if (!parsed.success) throw new LeafproofError('config', `${name}: ${describeMismatch(parsed.error)}`);
  return parsed.data;
}
