import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { runProcess } from './process.js';

interface Listed {
  pid: number;
  parent: number;
  group: number;
  environment: string;
}

const GRACE_MS = 3_000;
const POLL_MS = 50;

/**
 * Ends a process group's leader and all that it started: SIGTERM first, then SIGKILL.
 * A daemon has lost both its parent and its group, but still has `mark` in its environment.
 */
export async function endTree(leader: number, mark: string): Promise<void> {
  if (process.platform === 'win32') {
    await runProcess('taskkill', ['/pid', String(leader), '/t', '/f'], { cwd: '.' });
    return;
  }
  const asked = new Set<number>();
  for (let waited = 0; waited < 2 * GRACE_MS; waited += POLL_MS) {
    const all = process.platform === 'linux' ? listFromProc() : await listFromPs();
    const tree = new Set(all.filter((p) => p.group === leader || asked.has(p.pid) || p.environment.includes(mark)));
    for (const { pid } of tree) for (const other of all) if (other.parent === pid) tree.add(other);
    if (tree.size === 0) return;
    for (const { pid } of tree) {
      if (waited >= GRACE_MS) send(pid, 'SIGKILL');
      else if (!asked.has(pid)) send(pid, 'SIGTERM');
      asked.add(pid);
    }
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
    .flatMap((pid) => {
      const stat = readProc(pid, 'stat');
      const [state, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      if (!state || state === 'Z') return [];
      return { pid: Number(pid), parent: Number(parent), group: Number(group), environment: readProc(pid, 'environ') };
    });
}

function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    // It has ended, or is another user's.
    return '';
  }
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
