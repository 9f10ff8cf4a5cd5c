import { screenOverlay } from '../../checks/edits/screen-edit.js';
import type { Verdict } from '../../model/verdict.js';
import { type AgentWork, requireListed } from '../agents/step.js';
import { storedContents } from './backup.js';
import type { CheckpointProgress } from './progress.js';
import type { Session } from './session.js';
import { filesAtRisk } from './uncommitted.js';

export interface Screening {
  verdict: Verdict;
  /** Why none of the edit was applied, beyond the verdict's errors. */
  refusals: string[];
  isApplied: boolean;
}

export interface EditLimits {
  /** Title keys of the generated tests whose expectations may be corrected. */
  correctable: Set<string>;
  /** The project's files that have changed since the agent began. */
  changedMeanwhile: () => Promise<string[]>;
}

const CLASH = "it changed while the agent worked on a copy of it, so none of the agent's edit was applied";
const LOSS =
  'the agent would delete or replace content that git cannot restore, so none of its edit was applied. Commit or stage the file to allow that';

/** Writes an agent's edit to the project, if it harms no test and loses nothing of the user's. */
export async function applyWork(
  { project, rules, evidence }: Session,
  progress: CheckpointProgress,
  work: AgentWork,
  { correctable, changedMeanwhile }: EditLimits,
): Promise<Screening> {
  const verdict = await screenOverlay(project, rules, work.edits, correctable);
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
