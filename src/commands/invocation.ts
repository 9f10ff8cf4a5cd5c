import type { ProjectOptions } from '../checks/project.js';
import type { Progress } from '../output/progress.js';

export interface Flags
  extends Pick<ProjectOptions, 'config' | 'projectRoot' | 'cache' | 'story' | 'literalOnly' | 'allowDynamic'> {
  format: string;
  project?: string[];
  evidence?: string[];
  mode?: 'pass' | 'red';
  active?: boolean;
  lane?: string;
  check?: boolean;
  since?: string;
  approved?: boolean;
  updateBaseline?: boolean;
  report?: string[];
  github?: boolean;
  base?: string;
  head?: string;
  allowOpen?: boolean;
}

/** One use of a command, as its handler gets it. */
export interface Invocation {
  flags: Flags;
  operands: string[];
  /** The words after `--`. */
  passedOn: string[];
  signal: AbortSignal;
  progress: Progress;
}

/** The flags as the library's options. */
export function optionsOf({
  flags,
  operands,
  signal,
  progress,
}: Invocation): Flags & ProjectOptions & { projects?: string[] } {
  return { ...flags, projects: flags.project, paths: operands, signal, onProgress: progress.update };
}
