import { messageOf } from '../../model/errors.js';
import { AgentError } from '../agents/agent.js';
import { type Checkpoint, parseCheckpoint } from './checkpoint.js';
import { backUpCheckpoint, CheckpointProgress } from './progress.js';
import { type OperationResult, resultOf } from './result.js';
import type { Session } from './session.js';
import { runWorker } from './session.js';

function bodyOf(file: string, bytes: Buffer | null | undefined): string | undefined {
  try {
    return bytes ? parseCheckpoint(file, () => bytes).body : undefined;
  } catch (error) {
    throw new AgentError(`After the edit, ${messageOf(error)}`);
  }
}

/** Takes only the body from the agent, so the checkpoint's identity, progress and repair settings cannot change. */
export async function edit(session: Session, checkpoint: Checkpoint): Promise<OperationResult> {
  const { file } = checkpoint;
  const progress = new CheckpointProgress(session, checkpoint);
  const { edits } = await runWorker(session, { worker: 'edit' });
  const remainingFailures = [...edits.keys()]
    .filter((other) => other !== file)
    .map((other) => `${other}: Edit may change only the checkpoint, so nothing was applied`);
  if (remainingFailures.length === 0) {
    const body = bodyOf(file, edits.get(file));
    if (!body?.trim() || body === checkpoint.body)
      throw new AgentError(`The agent left the text of ${file} unchanged or empty.`);
    backUpCheckpoint(session);
    checkpoint.body = body;
    progress.save();
  }
  return resultOf(progress, remainingFailures);
}
