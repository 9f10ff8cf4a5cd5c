import fs from 'node:fs';
import path from 'node:path';
import { readJson } from '../../host/input-file.js';
import { type Manifest, manifestSchema } from '../../model/manifest.js';
import { relativePath } from '../../model/paths.js';
import { insideProject } from '../paths.js';

/** By path from the project root. Null is a file that was deleted, or does not exist. */
export type Edits = Map<string, Buffer | null>;

export interface WorkerManifest extends Manifest {
  worker: string;
}

export function manifestFile(worker: string): string {
  return `.leafproof-manifest-${encodeURIComponent(worker)}.json`;
}

/** Reads it and removes it, since it is no part of the work. Throws why there is no usable one. */
export function takeManifest(root: string, top: string, worker: string): WorkerManifest {
  const file = path.join(root, manifestFile(worker));
  if (!fs.existsSync(file)) throw new Error(`the ${worker} worker wrote no manifest`);
  const manifest = readJson('manifest', file, manifestSchema, `the ${worker} worker's manifest`);
  fs.rmSync(file);
  const files = manifest.files.map((listed) => {
    const fromTop = insideProject(top, path.resolve(root, listed), 'listed file');
    return relativePath(root, path.join(top, fromTop));
  });
  return { ...manifest, worker, files: [...new Set(files)].sort() };
}
