import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import { screenOverlay } from '../../checks/edits/screen-edit.js';
import { git, repositoryRoot } from '../../host/git.js';
import type { Verdict } from '../../model/verdict.js';
import { type AgentWork, type Edits, requireListed } from '../agents/collect-work.js';
import { readBytes, storedContents } from './backup.js';
import type { CheckpointProgress } from './progress.js';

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
async function filesAtRisk(root: string, edits: Edits): Promise<string[]> {
  const atRisk: string[] = [];
  for (const [file, after] of edits) {
    const before = readBytes(root, file);
    if (before && !onlyAdds(before, after) && !(await canGitRestore(path.join(root, file)))) atRisk.push(file);
  }
  return atRisk;
}

export interface Screening {
  verdict: Verdict;
  /** Why none of the edit was applied, beyond the verdict's errors. */
  refusals: string[];
  isApplied: boolean;
}

const CLASH = "it changed while the agent worked on a copy of it, so none of the agent's edit was applied";
const LOSS =
  'the agent would delete or replace content that git cannot restore, so none of its edit was applied. Commit or stage the file to allow that';

/**
 * Writes an agent's edit to the project, if it harms no test and loses nothing of the user's.
 * `correctable` holds the title keys of the generated tests whose expectations may be corrected.
 */
export async function applyWork(
  progress: CheckpointProgress,
  work: AgentWork,
  correctable: Set<string>,
  changedMeanwhile: () => Promise<string[]>,
): Promise<Screening> {
  const { project, rules, evidence } = progress.session;
  const verdict = await screenOverlay(project, rules, work.edits, correctable, progress.originals);
  const toUsersFiles = new Map([...work.edits].filter(([file]) => !progress.originals.has(file)));
  const losses = verdict.outcome === 'failed' ? [] : await filesAtRisk(project.root, toUsersFiles);
  // Last, so that a save during the screening is seen too.
  const clashes = (await changedMeanwhile()).filter((file) => work.edits.has(file));
  const refusals = [
    ...clashes.map((file) => `${file}: ${CLASH}`),
    ...losses.filter((file) => !clashes.includes(file)).map((file) => `${file}: ${LOSS}`),
  ];
  const isApplied = verdict.outcome !== 'failed' && refusals.length === 0;
  if (isApplied) {
    requireListed(work);
    progress.write(work.edits);
  } else evidence.write('rejected-edit.json', storedContents(work.edits));
  return { verdict, refusals, isApplied };
}
