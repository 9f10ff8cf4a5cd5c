import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { killWindowsTree, runProcess } from './run.js';
import { readProc, stateOfProcess } from './state.js';

interface Listed {
  pid: number;
  parent: number;
  group: number;
  environment: string;
}

/** The variable that holds a process's marks, with spaces between them. */
export const MARKS = 'LEAFPROOF_PROCESS_TREE';

const GRACE_MS = 3_000;
const POLL_MS = 50;

/**
 * Ends the processes that have `mark` in their environment or are in the group of `leader`, and all that they started:
 * SIGTERM first, then SIGKILL. A daemon has lost both its parent and its group, but still has the mark.
 */
export async function endTree(mark: string, leader?: number): Promise<void> {
  if (process.platform === 'win32') {
    if (leader) await killWindowsTree(leader);
    return;
  }
  // A mark may be quoted elsewhere: ps shows arguments as it shows the environment, and the reaper has it as one.
  const marked = new RegExp(`(^|[\\0 ])${MARKS}=[\\da-f -]*${mark}`);
  let asked = new Set<number>();
  for (let waited = 0; waited < 2 * GRACE_MS; waited += POLL_MS) {
    const all = process.platform === 'linux' ? listFromProc() : await listFromPs();
    const tree = new Set(all.filter((p) => p.group === leader || asked.has(p.pid) || marked.test(p.environment)));
    for (const { pid } of tree) for (const other of all) if (other.parent === pid) tree.add(other);
    if (tree.size === 0) return;
    for (const { pid } of tree) {
      if (waited >= GRACE_MS) send(pid, 'SIGKILL');
      else if (!asked.has(pid)) send(pid, 'SIGTERM');
    }
    // Only those that were still there: the id of one that has ended may go to a stranger.
    asked = new Set([...tree].map(({ pid }) => pid));
    await sleep(POLL_MS);
  }
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It ended after it was listed.
  }
}

function listFromProc(): Listed[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map(Number)
    .flatMap((pid) => {
      const state = stateOfProcess(pid);
      return !state || state.isZombie ? [] : { pid, ...state, environment: readProc(pid, 'environ') };
    });
}

async function listFromPs(): Promise<Listed[]> {
  const { stdout } = await runProcess('ps', ['-AEww', '-o', 'pid=,ppid=,pgid=,state=,command='], { cwd: '/' });
  return [...stdout.toString().matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ].*$/gm)].map(([line, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    environment: line,
  }));
}
