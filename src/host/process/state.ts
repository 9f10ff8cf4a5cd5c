import { readFileSync } from 'node:fs';

interface ProcessState {
  /** It has ended, and nothing has collected it. In a container without an init, nothing ever will. */
  isZombie: boolean;
  parent: number;
  group: number;
  /** In clock ticks since boot. It tells a process from a later one that got the same id. */
  start: string;
}

/** Empty if the process has ended or is another user's, or the system is not Linux. */
export function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

export function stateOfProcess(pid: number): ProcessState | undefined {
  const stat = readProc(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, parent, group] = fields;
  if (!state) return undefined;
  return { isZombie: state === 'Z', parent: Number(parent), group: Number(group), start: fields[19] ?? '' };
}

export function isAlive(pid: number, start?: string): boolean {
  const state = stateOfProcess(pid);
  if (state) return !state.isZombie && (start ?? state.start) === state.start;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}
