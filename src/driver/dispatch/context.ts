import path from 'node:path';
import { isPartFile } from '../../host/atomic-write.js';
import { type CommitEntry, commitsIn } from '../../host/branches.js';
import { git } from '../../host/git.js';
import type { Queue } from '../../host/queue.js';
import type { Redactor } from '../../host/redactor.js';
import { messageOf } from '../../model/errors.js';
import { relativePath } from '../../model/paths.js';
import type { Verdict } from '../../model/verdict.js';
import type { Project } from '../../project/project.js';
import { AgentError, type CompleteAgent } from '../agents/agent.js';
import { findingLines } from '../messages.js';
import type { Tracker } from '../trackers/tracker.js';
import type { Journal } from './journal.js';

/** A dispatch that is under way. */
export interface DispatchContext {
  workId: string;
  project: Project;
  top: string;
  gitDir: string;
  /** Such as `refs/heads/bc/cart`. */
  ref: string;
  agent: CompleteAgent;
  redactor: Redactor;
  tracker: Tracker;
  journal: Journal;
  log: (line: string) => void;
  /** Test runs take turns, since any two may need the same port. */
  testRuns: Queue;
}

/** Why work stopped. It is part of the result, not an exception. */
export interface DispatchFailure {
  issue?: string;
  cause: 'gate' | 'conflict' | 'agent' | 'blocked' | 'scenarios' | 'integration' | 'review';
  message: string;
  /** Where the work was left for inspection. */
  keptAt?: string;
}

class WorkStopped extends Error {
  constructor(readonly failure: DispatchFailure) {
    super(failure.message);
  }
}

/** Ends the step that is under way: a sub-issue, the integration or the review. */
export function stop(cause: DispatchFailure['cause'], message: string): never {
  throw new WorkStopped({ cause, message });
}

/** What a `stop` or a failed agent comes to. Any other error gets the `cause`, or is thrown on without one. */
export function asFailure(error: unknown, cause?: DispatchFailure['cause']): DispatchFailure {
  if (error instanceof WorkStopped) return error.failure;
  if (error instanceof AgentError) return { cause: 'agent', message: error.message };
  if (cause) return { cause, message: messageOf(error) };
  throw error;
}

export const tipOf = ({ top, ref }: DispatchContext): Promise<string> => git(top, ['rev-parse', '--verify', ref]);

export const historyOf = ({ top, ref, journal }: DispatchContext): Promise<CommitEntry[]> =>
  commitsIn(top, `${journal.state.base}..${ref}`);

/** With their details, which hold what a failed build or test printed. */
export function faultsOf(verdict: Verdict): string | undefined {
  return verdict.outcome === 'failed' ? findingLines([verdict], 'error', true).join('\n') : undefined;
}

/** The tracker's own files change as work goes on. `file` is from the top of the repository. */
export function isTrackerFile(top: string, tracker: Tracker, file: string): boolean {
  // The plan's next text, from a dispatch that is writing it or was killed meanwhile.
  if (isPartFile(path.posix.basename(file))) return true;
  return /(^|\/)\.beads\//.test(file) || (tracker.file !== undefined && file === relativePath(top, tracker.file));
}
