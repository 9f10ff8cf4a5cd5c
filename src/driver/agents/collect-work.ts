import fs from 'node:fs';
import path from 'node:path';
import { readJson } from '../../host/input-file.js';
import { type Manifest, manifestSchema } from '../../model/manifest.js';
import { relativePath } from '../../model/paths.js';
import type { Workspace, WorkspaceChanges } from '../../workspace/workspace.js';
import { insideProject } from '../paths.js';
import { AgentError } from './agent.js';

/** By path from the project root. Null is a file that was deleted, or does not exist. */
export type Edits = Map<string, Buffer | null>;

export interface WorkerManifest extends Manifest {
  worker: string;
}

export function manifestFile(worker: string): string {
  return `.leafproof-manifest-${encodeURIComponent(worker)}.json`;
}

/** Reads it and removes it, since it is no part of the work. Throws why there is no usable one. */
function takeManifest(root: string, top: string, worker: string): WorkerManifest {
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

/** What an agent did in its workspace. None of it has reached the project. */
export interface AgentWork {
  manifests: WorkerManifest[];
  edits: Edits;
  /** The edited files that no manifest lists. */
  unlisted: string[];
}

/** What a manifest may leave out, or add. */
export interface ListingRules {
  /** Files from earlier steps of the same work, which it may list again unchanged. */
  earlier?: string[];
  /** New files that look like logs, images or data need not be listed, and are then left behind. */
  dropsIncidental?: boolean;
  /** Refuses links and large files. Otherwise a link's bytes are its target, as in git. */
  plainFilesOnly?: boolean;
}

const MAX_FILE_BYTES = 8 * 2 ** 20;

function bytesAt(root: string, file: string, plainOnly: boolean): Buffer | null {
  const absolute = path.join(root, file);
  const stats = fs.lstatSync(absolute, { throwIfNoEntry: false });
  if (!stats) return null;
  if (!plainOnly && stats.isSymbolicLink()) return fs.readlinkSync(absolute, 'buffer');
  if (!stats.isFile()) throw new Error(`${file} is not a plain file`);
  if (plainOnly && stats.size > MAX_FILE_BYTES) throw new Error(`${file} is larger than 8 MiB`);
  return fs.readFileSync(absolute);
}

/** Checks each worker's manifest against what changed on the disk. */
export function collectWork(
  { top, project: { root } }: Workspace,
  changes: WorkspaceChanges,
  workers: readonly string[],
  { earlier = [], dropsIncidental, plainFilesOnly = false }: ListingRules,
): AgentWork {
  const manifests = workers.map((worker) => takeManifest(root, top, worker));
  const touched = [...changes.edits.keys(), ...changes.links, ...changes.others];
  const mayList = new Set([...touched, ...earlier]);
  for (const { worker, files } of manifests) {
    const untouched = files.find((file) => !mayList.has(file));
    if (untouched) throw new Error(`the ${worker} worker lists ${untouched}, which it did not write`);
  }
  const listed = new Set(manifests.flatMap(({ files }) => files));
  const onlyIfListed = new Set([...changes.others, ...(dropsIncidental ? changes.incidental : [])]);
  const manifestFiles = workers.map(manifestFile);
  const edited = touched.filter(
    (file) => !manifestFiles.includes(file) && (listed.has(file) || !onlyIfListed.has(file)),
  );
  const edits = new Map(edited.map((file) => [file, bytesAt(root, file, plainFilesOnly)]));
  return { manifests, edits, unlisted: edited.filter((file) => !listed.has(file)) };
}

/** Apart from the step, so that a caller can first name a graver fault, such as an edit to product code. */
export function requireListed({ unlisted: [file] }: AgentWork): void {
  if (file) throw new AgentError(`The agent changed ${file}, which its manifest does not list.`);
}
