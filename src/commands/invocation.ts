import type { JudgeOptions } from '../checks/judge.js';
import type { Format } from '../output/render.js';
import type { Progress } from '../output/screen.js';

/** One use of a command, as its handler gets it. Most flags are the library's options of the same name. */
export interface Invocation<Flags> {
  flags: Flags;
  operands: string[];
  /** The words after `--`. */
  passedOn: string[];
  signal: AbortSignal;
  progress: Progress;
}

/** The flags of every command that gives a verdict. */
export interface OutputFlags {
  format: Format;
  projectRoot?: string;
  report?: string[];
  github?: boolean;
}

/** The flags as the library's options. */
export function optionsOf<Flags>({
  flags,
  operands,
  signal,
  progress,
}: Invocation<Flags & { project?: string[] }>): Flags & JudgeOptions {
  return { ...flags, projects: flags.project, paths: operands, signal, onProgress: progress.update };
}
