import { hash } from 'node:crypto';
import path from 'node:path';
import { messageOf } from '../../model/errors.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { AgentFailure } from './adapter.js';
import type { AgentOutput, CompleteAgent } from './agent.js';
import { AgentError } from './agent.js';
import { type AgentWork, collectWork, type ListingRules, manifestFile } from './collect-work.js';
import { type LogFolder, writeLog } from './log-folder.js';
import { refuseSecrets } from './secrets.js';

/** What `attempt.json` holds. The names are TEA's. */
export type AttemptRecord = Record<string, unknown> & { failureClass?: AgentFailure['class'] };

export interface AgentStep extends LogFolder, ListingRules {
  agent: CompleteAgent;
  worker: string;
  prompt: (place: { root: string; manifestPath: string }) => string;
  /** The workers that it delegates to. They write the manifests. */
  team?: readonly string[];
  /** Folders outside the workspace that the prompt asks it to read. */
  readable?: string[];
  /** What a file held before the step, where that may differ from the commit. */
  readOriginal?: (file: string) => Buffer | null;
  /** Is filled in when the step ends, for a caller that keeps a list of attempts. */
  record?: AttemptRecord;
}

const TAIL_LENGTH = 2_000;
const TRANSIENT: AgentFailure['class'][] = ['environment-transport', 'environment-timeout'];

function installedMessage(files: string[]): string {
  const named = files.slice(0, 5).join(', ') + (files.length > 5 ? ` and ${files.length - 5} more` : '');
  return `installed packages changed while it worked: ${named}. Install them again before you go on.`;
}

function logEnding(step: AgentStep, output: AgentOutput, timing: AttemptRecord): void {
  const { worker, redactor, record = {} } = step;
  const { failure } = output;
  // Before the tails are cut, since half a secret would not be recognised.
  const [stdout, stderr] = [redactor.redact(output.stdout ?? ''), redactor.redact(output.stderr ?? '')];
  const failed = failure && {
    status: 'failed',
    failureClass: failure.class,
    message: failure.message,
    diagnostic: failure.message,
    agentTail: { stdout: stdout.slice(-TAIL_LENGTH), stderr: stderr.slice(-TAIL_LENGTH) },
  };
  writeLog(step, 'stdout.txt', stdout);
  writeLog(step, 'stderr.txt', stderr);
  writeLog(step, 'attempt.json', Object.assign(record, { worker }, timing, failed ?? { status: 'completed' }));
}

/**
 * Runs an agent on the version that the workspace shows, and gives what it did there.
 * @throws AgentError if the agent failed, or its work cannot be used.
 */
export async function runAgentStep(workspace: Workspace, step: AgentStep): Promise<AgentWork> {
  const { agent, worker, team, readable, redactor } = step;
  const { root, signal } = workspace.project;
  const manifestPath = path.join(root, manifestFile(worker));
  const prompt = step.prompt({ root, manifestPath });
  writeLog(step, 'prompt.txt', prompt);

  const started = performance.now();
  const mapEnv = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv => workspace.envFrom(env);
  const task = { prompt, cwd: root, worker, manifestPath, team: Boolean(team), readable, mapEnv, signal };
  const output = await agent.run(task);
  const timing = { promptSha256: hash('sha256', prompt), elapsedMs: Math.round(performance.now() - started) };

  let { failure } = output;
  try {
    const changes = await workspace.changes({ installed: true });
    // Even if it then failed: the workspace shares these files with the project.
    if (changes.installed.length > 0) throw new Error(installedMessage(changes.installed));
    if (failure) {
      const message = `The ${worker} agent failed: ${redactor.redact(failure.message)}`;
      throw new AgentError(message, TRANSIENT.includes(failure.class));
    }
    const work = collectWork(workspace, changes, team ?? [worker], step);
    await refuseSecrets(work.edits, redactor, workspace, step.readOriginal);
    writeLog(step, 'manifests.json', work.manifests);
    // What an agent says goes on into checkpoints, commit messages and trackers.
    const manifests = work.manifests.map((each) => ({ ...redactor.redactData(each), files: each.files }));
    return { ...work, manifests };
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof AgentError) throw error;
    const message = redactor.redact(messageOf(error));
    failure = { class: 'agent-output', message };
    throw new AgentError(`The agent's work cannot be used: ${message}`);
  } finally {
    logEnding(step, { ...output, failure }, timing);
  }
}
