import { ChildProcess } from 'node:child_process';

export type { ChildProcess };

interface SpawnOptions {
  args: string[];
  envPairs: string[];
}

/** Every way to start a process ends in this method. */
interface Spawning extends ChildProcess {
  spawn(options: SpawnOptions): unknown;
}

/** A process that other code started. `again` starts another like it, which nobody else hears of. */
export interface Spawned {
  child: ChildProcess;
  args: string[];
  again(): ChildProcess;
}

/** Reports each process that this one starts from now on. */
export function watchSpawns(onSpawn: (spawned: Spawned) => void): void {
  const prototype = ChildProcess.prototype as Spawning;
  const { spawn } = prototype;
  prototype.spawn = function (options): unknown {
    // Node changes the options that it is given.
    const copy = (): SpawnOptions => ({ ...options, envPairs: [...options.envPairs] });
    const result = spawn.call(this, copy());
    const again = (): ChildProcess => {
      const child = new ChildProcess().on('error', () => {});
      spawn.call(child, copy());
      child.stdout?.resume();
      child.stderr?.resume();
      return child;
    };
    onSpawn({ child: this, args: options.args, again });
    return result;
  };
}

export function isRunning({ exitCode, signalCode }: ChildProcess): boolean {
  return exitCode === null && signalCode === null;
}
