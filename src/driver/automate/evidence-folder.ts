import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../../host/atomic-write.js';
import { relativePath } from '../../model/paths.js';
import type { Verdict } from '../../model/verdict.js';
import type { Agent, AgentOutput } from '../agents/agent.js';

const TAIL_LENGTH = 2_000;

/** The evidence folder of one use of automate, in TEA's layout. All that it writes is redacted. */
export class EvidenceFolder {
  /** From the project root. */
  readonly folder: string;
  private readonly attempts: Record<string, unknown>[] = [];
  /** The files of the verdicts that were written. */
  readonly reports: string[] = [];
  private readonly record: Record<string, unknown>;

  constructor(
    private readonly root: string,
    private readonly parent: string,
    private readonly agent: Agent,
  ) {
    fs.mkdirSync(path.join(root, parent), { recursive: true });
    this.folder = relativePath(root, fs.mkdtempSync(path.join(root, parent, 'tea-automate-')));
    const { name, model, timeoutMs } = agent;
    this.record = {
      name: 'leafproof automate',
      startedAt: new Date().toISOString(),
      completedAt: null,
      agent: name,
      model,
      timeoutMs,
    };
    this.note({ capabilities: ['command-execution'], mode: 'live' });
  }

  /** Gives the file's path from the project root. */
  write(name: string, content: unknown): string {
    const text = typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`;
    // No later run writes to this one's folder, so a part left there would never be swept.
    const shared = path.join(this.root, path.dirname(this.parent));
    writeAtomically(path.join(this.root, this.folder, name), this.agent.redact(text), shared);
    return `${this.folder}/${name}`;
  }

  report(verdicts: Verdict[]): void {
    for (const verdict of verdicts) this.reports.push(this.write(`verdict-${this.reports.length + 1}.json`, verdict));
  }

  note(fields: Record<string, unknown>): void {
    this.write('run.json', { ...Object.assign(this.record, fields), attempts: this.attempts });
  }

  /** Numbers an attempt before its copy is made, so that parallel workers are numbered in a fixed order. */
  reserveAttempt(worker: string): number {
    return this.attempts.push({ attempt: this.attempts.length + 1, worker, status: 'failed' });
  }

  /** Gives the function that records how the attempt ended. */
  beginAttempt(attempt: number, prompt: string): (run: AgentOutput, manifests?: unknown) => void {
    const entry = Object.assign(this.attempts[attempt - 1] ?? {}, { promptSha256: hash('sha256', prompt) });
    this.write(`attempt-${attempt}/prompt.txt`, prompt);
    return ({ stdout, stderr, elapsedMs, failure }, manifests) => {
      const agentTail = { stdout: stdout.slice(-TAIL_LENGTH), stderr: stderr.slice(-TAIL_LENGTH) };
      const failed = failure && {
        failureClass: failure.class,
        message: failure.message,
        diagnostic: failure.message,
        agentTail,
      };
      Object.assign(entry, { elapsedMs }, failed ?? { status: 'completed' });
      const files = { 'stdout.txt': stdout, 'stderr.txt': stderr, 'attempt.json': entry, 'manifests.json': manifests };
      for (const [name, content] of Object.entries(files))
        if (content !== undefined) this.write(`attempt-${attempt}/${name}`, content);
      this.note(failure ? { failureClass: failure.class } : {});
    };
  }

  /** TEA's readers look for the outcome in each attempt's folder. */
  finish(generation?: unknown): void {
    if (generation)
      for (const { attempt } of this.attempts) this.write(`attempt-${attempt}/generation.json`, generation);
    // A failure that a retry made good is not the run's.
    this.note({ completedAt: new Date().toISOString(), ...(generation !== undefined && { failureClass: undefined }) });
  }
}
