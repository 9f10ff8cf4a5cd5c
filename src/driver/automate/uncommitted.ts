import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import { git, repositoryRoot } from '../../host/git.js';
import type { Edits } from '../agents/manifest.js';
import { readBytes } from './backup.js';

const TOKEN = /[\p{L}\p{N}_]+|\S/gu;

/** Whether every word and sign of the old text is still there, in order. White space may differ. */
export function onlyAdds(before: Buffer, after: Buffer | null): boolean {
  if (!after) return false;
  if (!isUtf8(before) || !isUtf8(after)) return before.equals(after);
  // The decoder drops a byte order mark.
  const tokensOf = (bytes: Buffer): string[] => new TextDecoder().decode(bytes).match(TOKEN) ?? [];
  const old = tokensOf(before);
  let kept = 0;
  for (const token of tokensOf(after)) if (token === old[kept]) kept++;
  return kept === old.length;
}

/** By content, since `git status` says nothing of a file that is ignored or marked as unchanged. */
async function canGitRestore(absolute: string): Promise<boolean> {
  const [folder, name] = [path.dirname(absolute), path.basename(absolute)];
  if (!repositoryRoot(folder)) return false;
  const ask = (...args: string[]): Promise<string> => git(folder, args, { answers: [1, 128] });
  const staged = await ask('rev-parse', '--verify', '--quiet', `:./${name}`);
  return staged !== '' && staged === (await ask('hash-object', '--', name));
}

/** The files from which the edits would take something that git cannot bring back. */
export async function filesAtRisk(root: string, edits: Edits): Promise<string[]> {
  const atRisk: string[] = [];
  for (const [file, after] of edits) {
    const before = readBytes(root, file);
    if (before && !onlyAdds(before, after) && !(await canGitRestore(path.join(root, file)))) atRisk.push(file);
  }
  return atRisk;
}
