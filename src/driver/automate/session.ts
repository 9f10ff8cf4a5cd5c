import type { Redactor } from '../../host/redactor.js';
import type { Rules } from '../../model/rules.js';
import type { CompleteAgent } from '../agents/agent.js';
import { manifestFile } from '../agents/manifest.js';
import { buildPrompt, type PromptTask } from '../tea/prompt.js';
import type { EvidenceFolder } from './evidence-folder.js';
import type { ResolvedOptions } from './options.js';

/** One use of automate that is under way. */
export interface Session extends ResolvedOptions {
  agent: CompleteAgent;
  redactor: Redactor;
  rules: Rules;
  /** From the project root. */
  testDirs: string[];
  evidence: EvidenceFolder;
  log: (line: string) => void;
}

export type WorkUnit = Pick<PromptTask, 'worker' | 'files' | 'findings' | 'round'>;

export const WORKERS = ['api', 'e2e'] as const;

/** `placeOf` gives the path at which the agent sees a file of the project. */
export function promptFor(
  resolved: ResolvedOptions,
  testDirs: string[],
  unit: WorkUnit,
  placeOf = (file: string): string => file,
): string {
  const {
    id: requestId,
    request,
    mode,
    operation,
    targets,
    literalOnly,
    checkpointFile: checkpoint,
    project,
  } = resolved;
  const team =
    unit.worker === 'lead'
      ? WORKERS.map((worker) => ({ worker, manifestPath: placeOf(manifestFile(worker)) }))
      : undefined;
  const manifestPath = placeOf(manifestFile(unit.worker));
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
  return buildPrompt({ ...task, ...unit, manifestPath, team }, resolved.guidance);
}
