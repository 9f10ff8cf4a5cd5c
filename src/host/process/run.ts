import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { LeafproofError } from '../../model/errors.js';

export interface ProcessOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  /** Where stdout goes. Without it, it is returned. */
  output?: NodeJS.WritableStream;
  /** Takes stderr as it comes. Without it, it is returned. */
  onStderr?: (chunk: Buffer) => void;
  /** Keeps it out of reach of a signal to this process's group, and away from the terminal. */
  isShielded?: boolean;
  /** Starts the process, in place of Node's `spawn`. */
  start?: (command: string, args: string[], options: SpawnOptions) => ChildProcess;
  /** Interrupts the process; the promise then rejects with the signal's reason, once the process has ended. */
  signal?: AbortSignal;
}

export interface ProcessResult {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: Buffer;
  stderr: string;
}

const KILL_AFTER_MS = 15_000;
export const DRAIN_MS = 1_000;

/** Windows has no signals: `kill` ends one process at once, and leaves what that one started. */
export function killWindowsTree(pid: number): Promise<ProcessResult> {
  return runProcess('taskkill', ['/pid', String(pid), '/t', '/f'], { cwd: '.' });
}

export function runProcess(command: string, args: string[], options: ProcessOptions): Promise<ProcessResult> {
  const { cwd, env, input, output, onStderr, isShielded, start = spawn, signal } = options;
  signal?.throwIfAborted();
  // A descriptor is handed over as it is, so that the child still sees a terminal.
  const sink = (output as { fd?: number } | undefined)?.fd ?? 'pipe';
  const detached = isShielded && process.platform !== 'win32';
  const child = start(command, args, {
    cwd,
    env,
    detached,
    stdio: [input === undefined ? 'ignore' : 'pipe', sink, 'pipe'],
  });
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout?.on('data', (chunk: Buffer) => (output ? output.write(chunk) : stdout.push(chunk)));
  child.stderr?.on('data', (chunk: Buffer) => (onStderr ? onStderr(chunk) : stderr.push(chunk)));
  // A child may exit without reading its input; its exit code says what happened.
  child.stdin?.on('error', () => {}).end(input);

  const interrupt = (): void => {
    // On SIGINT Playwright stops its workers and servers and ends its reporters. On SIGTERM it does not.
    if (process.platform !== 'win32') child.kill('SIGINT');
    else if (child.pid && child.exitCode === null) killWindowsTree(child.pid).catch(() => child.kill());
    setTimeout(() => child.kill('SIGKILL'), KILL_AFTER_MS).unref();
  };
  if (child.pid) signal?.addEventListener('abort', interrupt);

  return new Promise<ProcessResult>((resolve, reject) => {
    child.on('error', (cause) =>
      reject(new LeafproofError('io', `Cannot start ${command}: ${cause.message}`, { cause })),
    );
    // A daemon that the child left behind can hold its pipes open for ever.
    child.on('exit', () =>
      setTimeout(() => {
        setImmediate(() => [child.stdout, child.stderr].map((stream) => stream?.destroy()));
      }, DRAIN_MS).unref(),
    );
    child.on('close', (code) => {
      if (signal?.aborted) reject(signal.reason);
      else resolve({ code, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() });
    });
  }).finally(() => signal?.removeEventListener('abort', interrupt));
}
