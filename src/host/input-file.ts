import fs from 'node:fs';
import type { ZodType } from 'zod';
import { type ErrorCode, LeafproofError, messageOf } from '../model/errors.js';
import { checked, parseJson } from '../model/json.js';

/** The largest file of each kind that is read, in MiB. */
const MAX_MIB = {
  story: 1,
  settings: 1,
  plan: 4,
  checkpoint: 4,
  customization: 4,
  manifest: 8,
  baseline: 64,
  record: 64,
  evidence: 500,
};

export type InputKind = keyof typeof MAX_MIB;

/** Throws the reason if the file is not to be read. A pipe is refused unopened, since opening it would wait for ever. */
export function inputBytes(kind: InputKind, file: string): Buffer {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new Error('it does not exist');
  if (!stats.isFile()) throw new Error(`it is ${stats.isDirectory() ? 'a folder' : 'a pipe or a device'}, not a file`);
  if (stats.size > MAX_MIB[kind] * 2 ** 20) throw new Error(`it is larger than ${MAX_MIB[kind]} MiB`);
  return fs.readFileSync(file);
}

/** Makes whatever stops `read` an error that names the file. */
export function reading<T>(name: string, read: () => T, code: ErrorCode = 'config'): T {
  try {
    return read();
  } catch (cause) {
    throw new LeafproofError(code, `${name}: ${messageOf(cause)}`, { cause });
  }
}

export function readJson<T>(kind: InputKind, file: string, schema: ZodType<T>, name = file): T {
  return reading(name, () => checked(parseJson(inputBytes(kind, file)), schema));
}
