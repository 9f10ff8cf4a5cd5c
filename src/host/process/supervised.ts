import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import crossSpawn from 'cross-spawn';
import { LeafproofError, messageOf } from '../../model/errors.js';
import { withGuard } from './guard.js';
import { DRAIN_MS } from './run.js';

interface SupervisedOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input: string;
  /** The command is a line for the system's shell, or for the one named. */
  shell?: boolean | string;
  /** Default: no limit. */
  timeoutMs?: number;
  /** How much of the end of each stream is kept. */
  keepBytes: number;
  signal?: AbortSignal;
}

interface SupervisedResult {
  /** The exit code, or the signal that ended it. */
  exit: number | string;
  timedOut: boolean;
  stdout: Buffer;
  stderr: Buffer;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs a program that may hang, flood its output or start others. However it ends, its process tree ends too. */
export function runSupervised(command: string, args: string[], options: SupervisedOptions): Promise<SupervisedResult> {
  const { cwd, input, timeoutMs = LONGEST_TIMER_MS, keepBytes, signal } = options;
  signal?.throwIfAborted();
  const detached = process.platform !== 'win32';
  return withGuard(async (guard) => {
    // Given a shell on Windows, cross-spawn takes exit code 1 for a missing program.
    const start = options.shell ? spawn : (crossSpawn as typeof spawn);
    const child = start(command, args, { cwd, env: { ...options.env, ...guard.env }, detached, shell: options.shell });
    if (child.pid === undefined) {
      const [cause] = await once(child, 'error');
      throw new LeafproofError('io', `Cannot start ${command}: ${messageOf(cause)}`, { cause });
    }
    guard.addGroup(child);
    const stdout = keepEnd(child.stdout, keepBytes);
    const stderr = keepEnd(child.stderr, keepBytes);
    child.stdin.on('error', () => {}).end(input);

    const closed = once(child, 'close');
    const finished = new AbortController();
    const waiting = { signal: signal ? AbortSignal.any([signal, finished.signal]) : finished.signal };
    const timedOut = await Promise.race([
      once(child, 'exit').then(() => false),
      sleep(timeoutMs, true, waiting).catch(() => false),
    ]);
    finished.abort();
    await guard.endAll();
    await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
    child.stdout.destroy();
    child.stderr.destroy();
    signal?.throwIfAborted();
    return { exit: child.exitCode ?? child.signalCode ?? 'SIGKILL', timedOut, stdout: stdout(), stderr: stderr() };
  });
}

function keepEnd(stream: Readable, bytes: number): () => Buffer {
  let chunks: Buffer[] = [];
  let size = 0;
  const end = (): Buffer => Buffer.concat(chunks).subarray(-bytes);
  stream.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size > 2 * bytes) [chunks, size] = [[end()], bytes];
  });
  return end;
}
