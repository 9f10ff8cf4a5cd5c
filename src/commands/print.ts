import { writeAtomically } from '../host/atomic-write.js';
import { lazyRedact } from '../host/redactor.js';
import { inertJson, inertLine } from '../model/text.js';
import type { Verdict } from '../model/verdict.js';
import { redactVerdict, render } from '../output/render.js';
import { screenFor } from '../output/screen.js';
import type { Invocation, OutputFlags } from './invocation.js';
import { reportFiles } from './report-files.js';

export function printJson(value: unknown): void {
  process.stdout.write(`${inertJson(value, process.stdout.isTTY ? 2 : undefined)}\n`);
}

export function printLog(line: string): void {
  console.error(inertLine(line));
}

/** Prints the verdict in the chosen format, tells GitHub Actions, writes the reports, and gives the exit code. */
export async function printVerdict(judged: Verdict, { flags, progress }: Invocation<OutputFlags>): Promise<number> {
  progress.clear();
  const { projectRoot = '.' } = flags;
  const options = { projectRoot, redact: lazyRedact({ folder: projectRoot }) };
  const verdict = redactVerdict(judged, options.redact);
  const forPeople = flags.format === 'terminal' || flags.format === 'github';
  if (flags.format === 'github' || (process.env.GITHUB_ACTIONS === 'true' && flags.github !== false)) {
    const annotations =
      flags.github === false
        ? render(verdict, 'github', options)
        : (await import('./github-actions.js')).tellGitHub(verdict, options);
    (forPeople ? process.stdout : process.stderr).write(await annotations);
  }

  if (forPeople) {
    const { renderVerdict } = await import('../output/terminal.js');
    process.stdout.write(renderVerdict(verdict, screenFor(process.stdout, projectRoot, options.redact)));
  } else if (flags.format === 'json') printJson(verdict);
  else process.stdout.write(await render(verdict, flags.format, options));

  // Asked again, since the run may have made a file of that name.
  for (const { file, format } of reportFiles(flags)) writeAtomically(file, await render(verdict, format, options));
  return verdict.outcome === 'failed' ? 1 : 0;
}
