import type { Rules } from '../../model/rules.js';
import type { Agent } from '../agents/agent.js';
import { manifestFile } from '../agents/manifest.js';
import { buildPrompt, type PromptTask } from '../tea/prompt.js';
import type { Job } from './job.js';
import type { RunLog } from './run-log.js';

/** A job that is under way. */
export interface Session extends Job {
  agent: Agent;
  rules: Rules;
  /** From the project root. */
  testDirs: string[];
  evidence: RunLog;
  log: (line: string) => void;
}

export type Assignment = Pick<PromptTask, 'worker' | 'files' | 'findings' | 'round'>;

export const WORKERS = ['api', 'e2e'] as const;

/** `placeOf` gives the path at which the agent sees a file of the project. */
export function promptFor(
  job: Job,
  testDirs: string[],
  assignment: Assignment,
  placeOf = (file: string): string => file,
): string {
  const { id: requestId, request, mode, operation, targets, literalOnly, checkpointFile: checkpoint, project } = job;
  const team =
    assignment.worker === 'lead'
      ? WORKERS.map((worker) => ({ worker, manifestPath: placeOf(manifestFile(worker)) }))
      : undefined;
  const manifestPath = placeOf(manifestFile(assignment.worker));
  const task = {
    requestId,
    request,
    mode,
    operation,
    targets,
    literalOnly,
    checkpoint,
    testDirs,
    story: project.story,
  };
  return buildPrompt({ ...task, ...assignment, manifestPath, team }, job.guidance);
}
