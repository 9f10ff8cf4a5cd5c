import os from 'node:os';
import { inspect } from 'node:util';
import { CommanderError } from 'commander';
import { LeafproofError } from '../model/errors.js';
import { buildProgram } from './program.js';
import { reportFiles } from './report-files.js';

const USAGE_EXIT = 2;
const AGENT_EXIT = 3;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Turns a signal into an abort, so that child processes end and copies are removed before leafproof exits. */
function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of SIGNALS) process.on(name, () => controller.abort(name));
  return controller.signal;
}

async function exitCodeFor(error: unknown, projectRoot: string): Promise<number> {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : USAGE_EXIT;
  const signal = SIGNALS.find((name) => name === error);
  if (signal) return 128 + os.constants.signals[signal];
  // A refused file is the user's to fix too. Anything else is leafproof's own fault, and keeps its stack.
  const expected = error instanceof LeafproofError || (error instanceof Error && 'syscall' in error);
  const { lazyRedact } = await import('../host/redactor.js');
  console.error(lazyRedact({ folder: projectRoot })(expected ? `leafproof: ${error.message}` : inspect(error)));
  return error instanceof LeafproofError && error.code === 'agent' ? AGENT_EXIT : USAGE_EXIT;
}

/** Arguments in, exit code out. */
export async function main(words: string[]): Promise<number> {
  const split = words[0] === 'run' ? words.indexOf('--') : -1;
  const [own, passedOn] = split < 0 ? [words, []] : [words.slice(0, split), words.slice(split + 1)];
  let exitCode = 0;
  let projectRoot = '.';
  const program = buildProgram(async (command, load) => {
    // Refuses a report that cannot be written, before a long run is spent on it.
    reportFiles(command.opts());
    projectRoot = command.opts().projectRoot ?? projectRoot;
    const [handler, { progressOn }] = await Promise.all([load(), import('../output/screen.js')]);
    const progress = progressOn(process.stderr);
    const signal = abortOnSignals();
    exitCode = await handler({ flags: command.opts(), operands: command.args, passedOn, signal, progress }).finally(
      () => {
        progress.clear();
        // A signal to the whole group ends the children too, and what then goes wrong is no fault of the project's.
        signal.throwIfAborted();
      },
    );
  });
  return program.parseAsync(own, { from: 'user' }).then(
    () => exitCode,
    (error) => exitCodeFor(error, projectRoot),
  );
}
