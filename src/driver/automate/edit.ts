import { messageOf } from '../../model/errors.js';
import { AgentError } from '../agents/agent-error.js';
import { readBytes } from './backup.js';
import { type Checkpoint, parseCheckpoint } from './checkpoint.js';
import { CheckpointProgress } from './progress.js';
import { countsOf, type OperationResult } from './result.js';
import { runWorker } from './run-worker.js';
import type { Session } from './session.js';

function bodyOf(file: string, bytes: Buffer | null | undefined): string | undefined {
  try {
    return bytes ? parseCheckpoint(file, bytes).body : undefined;
  } catch (error) {
    throw new AgentError(`After the edit, ${messageOf(error)}`);
  }
}

/** Takes only the body from the agent, so the checkpoint's identity, progress and repair settings cannot change. */
export async function edit(session: Session, checkpoint: Checkpoint): Promise<OperationResult> {
  const { file, fields } = checkpoint;
  const progress = new CheckpointProgress(session, checkpoint);
  const { edits } = await runWorker(session, { worker: 'edit' });
  const remainingFailures = [...edits.keys()]
    .filter((other) => other !== file)
    .map((other) => `${other}: Edit may change only the checkpoint, so nothing was applied`);
  if (remainingFailures.length === 0) {
    const body = bodyOf(file, edits.get(file));
    if (!body?.trim() || body === checkpoint.body)
      throw new AgentError(`The agent left the text of ${file} unchanged or empty.`);
    const replaced = readBytes(session.project.root, file);
    if (replaced) session.evidence.write('replaced-checkpoint.md', replaced);
    checkpoint.body = body;
    progress.save();
  }
  const none = countsOf(undefined, session.rules);
  return {
    executionStatus: remainingFailures.length > 0 ? 'failed' : 'disabled',
    generatedFiles: progress.files,
    executionReports: [],
    counts: { initial: none, final: none },
    healingRoundsUsed: fields.healing_rounds_used ?? 0,
    remainingFailures,
    validationReportPath: null,
  };
}
