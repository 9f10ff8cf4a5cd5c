import path from 'node:path';
import { withWorkspace } from '../../workspace/workspace.js';
import { type AgentWork, runAgentStep } from '../agents/step.js';
import { readBytes } from './backup.js';
import { promptFor, type Session, WORKERS, type WorkUnit } from './session.js';

/** Runs one agent on the user's work tree, in a workspace of its own. */
export function runWorker(session: Session, unit: WorkUnit, signal = session.project.signal): Promise<AgentWork> {
  const { agent, evidence, testDirs, project } = session;
  const { worker, files: earlier } = unit;
  // Before the workspace is made, so that parallel workers are numbered in a fixed order.
  const attempt = evidence.newAttempt(worker);
  return withWorkspace({ ...project, signal }, async (workspace) => {
    await workspace.show();
    return runAgentStep(workspace, {
      ...attempt,
      agent,
      worker,
      prompt: ({ root }) => promptFor(session, testDirs, unit, (file) => path.join(root, file)),
      team: worker === 'lead' ? WORKERS : undefined,
      earlier,
      dropsIncidental: true,
      plainFilesOnly: true,
      readOriginal: (file) => readBytes(project.root, file),
    }).finally(() => evidence.note({}));
  });
}
