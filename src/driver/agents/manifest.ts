import fs from 'node:fs';
import { readJson } from '../../host/input-file.js';
import { type Manifest, manifestSchema } from '../../model/manifest.js';

export function manifestFile(worker: string): string {
  return `.leafproof-manifest-${worker}.json`;
}

/** Throws why there is no usable one. `author` is the subject of that sentence. */
export function readManifest(file: string, author: string): Manifest {
  if (!fs.existsSync(file)) throw new Error(`${author} wrote no manifest`);
  return readJson('manifest', file, manifestSchema, `${author}'s manifest`);
}
