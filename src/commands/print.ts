import fs from 'node:fs';
import { writeAtomically } from '../host/atomic-write.js';
import { lazyRedact } from '../host/redactor.js';
import { messageOf } from '../model/errors.js';
import { inertJson, inertLine } from '../model/text.js';
import type { Verdict } from '../model/verdict.js';
import { type RenderOptions, redactVerdict, render } from '../output/render.js';
import { plainScreen, screenFor } from '../output/screen.js';
import type { Invocation, OutputFlags } from './invocation.js';
import { reportFiles } from './report-files.js';

/** GitHub drops the whole summary of a step that writes more, and other tools in the step share the file. */
const MAX_SUMMARY_BYTES = 1024 * 1024;

/** Adds the verdict to GitHub's job summary. A summary that cannot be written changes no exit code. */
export async function appendJobSummary(verdict: Verdict, { projectRoot = '.', redact }: RenderOptions): Promise<void> {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (!file) return;
  const { markdownWithin } = await import('../output/markdown.js');
  try {
    const room = MAX_SUMMARY_BYTES - (fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0);
    const text = `\n${markdownWithin(room - 1, verdict, plainScreen(projectRoot, redact))}`;
    if (Buffer.byteLength(text) > room) throw new Error('it is full');
    fs.appendFileSync(file, text);
  } catch (error) {
    console.error(`leafproof: nothing was added to the job summary: ${messageOf(error)}`);
  }
}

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
    if (flags.github !== false) await appendJobSummary(verdict, options);
    // GitHub reads annotations from stdout and from stderr.
    (forPeople ? process.stdout : process.stderr).write(await render(verdict, 'github', options));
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
