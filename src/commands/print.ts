import type { Verdict } from '../model/verdict.js';
import type { Invocation } from './invocation.js';

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined)}\n`);
}

/** Prints the verdict in the chosen format, and gives the exit code. */
export async function printVerdict(verdict: Verdict, { flags, progress }: Invocation): Promise<number> {
  progress.clear();
  if (flags.format === 'json') printJson(verdict);
  else {
    const [{ renderVerdict }, { screenFor }] = await Promise.all([
      import('../output/terminal.js'),
      import('../output/screen.js'),
    ]);
    process.stdout.write(renderVerdict(verdict, screenFor(process.stdout, flags.projectRoot ?? '.')));
  }
  return verdict.outcome === 'failed' ? 1 : 0;
}
