import fs from 'node:fs';
import path from 'node:path';
import type { Redactor } from '../../host/redactor.js';
import { relativePath } from '../../model/paths.js';
import type { Verdict } from '../../model/verdict.js';
import type { CompleteAgent } from '../agents/agent.js';
import { type LogFolder, writeLog } from '../agents/log-folder.js';
import type { AttemptRecord } from '../agents/step.js';

/** The evidence folder of one use of automate, in TEA's layout. */
export class EvidenceFolder {
  /** From the project root. */
  readonly folder: string;
  /** The files of the verdicts that were written. */
  readonly reports: string[] = [];
  private readonly logs: LogFolder;
  private readonly attempts: AttemptRecord[] = [];
  private readonly record: Record<string, unknown> = {};

  constructor(root: string, parent: string, { name, model, timeoutMs }: CompleteAgent, redactor: Redactor) {
    fs.mkdirSync(path.join(root, parent), { recursive: true });
    const logFolder = fs.mkdtempSync(path.join(root, parent, 'tea-automate-'));
    this.folder = relativePath(root, logFolder);
    this.logs = { logFolder, redactor, partFolder: path.join(root, path.dirname(parent)) };
    this.note({
      name: 'leafproof automate',
      startedAt: new Date().toISOString(),
      completedAt: null,
      agent: name,
      model,
      timeoutMs,
      capabilities: ['command-execution'],
      mode: 'live',
    });
  }

  /** Gives the file's path from the project root. */
  write(name: string, content: unknown): string {
    writeLog(this.logs, name, content);
    return `${this.folder}/${name}`;
  }

  report(verdicts: Verdict[]): void {
    for (const verdict of verdicts) this.reports.push(this.write(`verdict-${this.reports.length + 1}.json`, verdict));
  }

  /** Adds the fields to run.json, and brings its attempts up to date. */
  note(fields: Record<string, unknown>): void {
    this.write('run.json', { ...Object.assign(this.record, fields), attempts: this.attempts });
  }

  /** Where an agent step is to log, and the record that it fills in. */
  newAttempt(worker: string): LogFolder & { record: AttemptRecord } {
    const record = { attempt: this.attempts.length + 1, worker, status: 'failed' };
    this.attempts.push(record);
    return { ...this.logs, logFolder: path.join(this.logs.logFolder, `attempt-${record.attempt}`), record };
  }

  /** TEA's readers look for the outcome in each attempt's folder. */
  finish(generation: unknown): void {
    for (const { attempt } of this.attempts) this.write(`attempt-${attempt}/generation.json`, generation);
    this.note({ completedAt: new Date().toISOString() });
  }

  finishAsFailed(): void {
    const failureClass = this.attempts.findLast((attempt) => attempt.failureClass)?.failureClass;
    this.note({ completedAt: new Date().toISOString(), failureClass });
  }
}
