import path from 'node:path';
import type { Workspace } from '../../workspace/workspace.js';
import { AgentError } from '../agents/agent-error.js';
import type { WorkerManifest } from '../agents/manifest.js';
import { requireListed, runAgentStep } from '../agents/step.js';
import type { DispatchContext } from './context.js';
import type { WorkPlace } from './prompts.js';

/** The files are from the project root. */
type AgentAnswer = { manifest: WorkerManifest; changed: string[] } | { fault: string };

/** Runs one agent on the version that the workspace shows. Its failure is an answer, not an exception. */
export async function askAgent(
  { workId, agent, redactor, journal }: DispatchContext,
  workspace: Workspace,
  worker: string,
  promptFor: (place: WorkPlace) => string,
): Promise<AgentAnswer> {
  try {
    const work = await runAgentStep(workspace, {
      agent,
      worker,
      redactor,
      prompt: (place) => promptFor({ ...place, workId, worker }),
      logFolder: path.join(journal.folder, 'attempts', `${encodeURIComponent(worker)}-${Date.now()}`),
      partFolder: journal.folder,
    });
    requireListed(work);
    return { manifest: work.manifests[0] as WorkerManifest, changed: [...work.edits.keys()] };
  } catch (error) {
    if (error instanceof AgentError) return { fault: error.message };
    throw error;
  }
}
