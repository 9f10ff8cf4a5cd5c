import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { ownFile } from '../own-file.js';
import { endTree, MARKS } from './tree.js';

interface Guard {
  /** Marks the process that is given it, and all that this starts. */
  env: NodeJS.ProcessEnv;
  /** Adds a process group, whose members count even if they clear their environment. */
  addGroup(leader: ChildProcess): void;
  endAll(): Promise<void>;
}

/** Its stdin closes when this process dies. A shell does the waiting, since Node is slow to start and rarely needed. */
const WATCHER = 'read leader; read _; exec "$0" "$1" "$2" "$leader"';

/** A group keeps its leader's id from being used again. Windows has none, and may give the id away at once. */
function idToEnd({ pid, exitCode, signalCode }: ChildProcess): number | undefined {
  return process.platform === 'win32' && (exitCode ?? signalCode) !== null ? undefined : pid;
}

/** If this process is killed while `work` goes on, the marked processes are ended in its place. */
export async function withGuard<T>(work: (guard: Guard) => Promise<T>): Promise<T> {
  const mark = randomUUID();
  const watcher =
    process.platform === 'win32'
      ? undefined
      : spawn('/bin/sh', ['-c', WATCHER, process.execPath, ownFile('dist/reaper.js'), mark], {
          cwd: '/',
          env: { PATH: process.env.PATH },
          detached: true,
          stdio: ['pipe', 'ignore', 'ignore'],
        }).on('error', () => {});
  watcher?.stdin?.on('error', () => {});
  let group: ChildProcess | undefined;
  try {
    return await work({
      // This process may itself be part of a marked tree.
      env: { [MARKS]: `${process.env[MARKS] ?? ''} ${mark}`.trim() },
      addGroup(leader) {
        group = leader;
        watcher?.stdin?.write(`${leader.pid}\n`);
      },
      endAll: () => endTree(mark, group && idToEnd(group)),
    });
  } finally {
    // One that could not start has no id, and Node may then signal this process's whole group.
    if (watcher?.pid) watcher.kill();
  }
}
