// Programs that the user installed. On Windows, npm installs each as a `.cmd` shim, which Node cannot start itself.
import fs from 'node:fs';
import path from 'node:path';
import crossSpawn from 'cross-spawn';
import { type ProcessOptions, type ProcessResult, runProcess } from './run.js';

/** The shell for a user's command line. Windows has no `sh`. */
export const SHELL = process.platform === 'win32' ? 'cmd.exe' : 'sh';

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The absolute path of a program that is named by its path, or is on PATH. */
export function findProgram(command: string, env: NodeJS.ProcessEnv): string | undefined {
  const isWindows = process.platform === 'win32';
  // Windows spells it Path, and a copy of the environment minds the case.
  const searched = env.PATH ?? (isWindows ? env.Path : undefined);
  const folders = path.basename(command) === command ? (searched?.split(path.delimiter) ?? []) : ['.'];
  // The bare name comes last: beside each shim, npm puts a script for `sh`.
  const endings = isWindows ? ['.exe', '.cmd', '.bat', ''] : [''];
  return folders.flatMap((folder) => endings.map((ending) => path.resolve(folder, command + ending))).find(isProgram);
}

/** As `runProcess`, for a program that may be a shim. Git and Node never are, so the reporter need not load this. */
export function runProgram(command: string, args: string[], options: ProcessOptions): Promise<ProcessResult> {
  return runProcess(command, args, { ...options, start: crossSpawn });
}
