import fs from 'node:fs';
import path from 'node:path';
import { inertJson, inertLine } from '../model/text/inert.js';
import type { Verdict } from '../model/verdict.js';
import { render } from '../output/render.js';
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
export async function printVerdict(verdict: Verdict, { flags, progress }: Invocation<OutputFlags>): Promise<number> {
  progress.clear();
  const forPeople = flags.format === 'terminal' || flags.format === 'github';
  if (flags.format === 'github' || (process.env.GITHUB_ACTIONS === 'true' && flags.github !== false)) {
    const annotations =
      flags.github === false
        ? render(verdict, 'github', flags)
        : (await import('./github-actions.js')).tellGitHub(verdict, flags.projectRoot);
    (forPeople ? process.stdout : process.stderr).write(await annotations);
  }

  if (forPeople) {
    const { renderVerdict } = await import('../output/terminal.js');
    process.stdout.write(renderVerdict(verdict, screenFor(process.stdout, flags.projectRoot ?? '.')));
  } else if (flags.format === 'json') printJson(verdict);
  else process.stdout.write(await render(verdict, flags.format, flags));

  for (const { file, format } of reportFiles(flags)) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, await render(verdict, format, flags));
  }
  return verdict.outcome === 'failed' ? 1 : 0;
}
