import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { textIfPlain } from '../../host/files.js';
import { eachPaced } from '../../host/pace.js';
import type { Leaf } from '../../model/inventory.js';
import { isOwnFile } from '../../model/own-files.js';
import { relativePath } from '../../model/paths.js';
import { isInert, isPlausibleSource } from '../../model/source-files.js';
import { digestOf, takeSnapshot } from '../../workspace/tree/snapshot.js';
import type { Workspace } from '../../workspace/workspace.js';

/**
 * Changes with whatever can change an outcome, other than the specs of `leaves`: any file shown, a variable that the
 * source names, how the tests are built and run, and this build of leafproof.
 */
export async function codeDigest(workspace: Workspace, leaves: Leaf[], runSettings: unknown): Promise<string> {
  const { top, project, original } = workspace;
  const env = original.env ?? process.env;
  const specs = new Set(leaves.map(({ file }) => file));
  const lines = [JSON.stringify([runSettings, project.settings.build, process.version])];
  await eachPaced(await takeSnapshot(top, false), ([name, { kind, content }]) => {
    const absolute = path.join(top, name);
    const file = relativePath(project.root, absolute);
    if (kind === 'folder' || isInert(file) || isOwnFile(file)) return;
    if (!specs.has(file)) lines.push(`${file} ${content ?? digestOf(absolute)}`);
    const words = isPlausibleSource(name) ? textIfPlain(absolute)?.match(/\b[A-Z][A-Z\d_]+\b/g) : undefined;
    for (const word of words ?? []) if (word in env) lines.push(`${word}=${env[word]}`);
  });
  const hash = createHash('sha1').update(fs.readFileSync(fileURLToPath(import.meta.url)));
  return hash.update([...new Set(lines)].sort().join('\0')).digest('hex');
}
