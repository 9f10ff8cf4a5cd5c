import fs from 'node:fs';
import { messageOf } from '../model/errors.js';
import type { Verdict } from '../model/verdict.js';
import { markdownWithin } from '../output/markdown.js';
import { type RenderOptions, render } from '../output/render.js';
import { plainScreen } from '../output/screen.js';

/** GitHub drops the whole summary of a step that writes more, and other tools in the step share the file. */
const MAX_BYTES = 1024 * 1024;

/** Adds the verdict to GitHub's job summary. A summary that cannot be written changes no exit code. */
function appendJobSummary(file: string, verdict: Verdict, { projectRoot = '.', redact }: RenderOptions): void {
  try {
    const room = MAX_BYTES - (fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0);
    const text = `\n${markdownWithin(room - 1, verdict, plainScreen(projectRoot, redact))}`;
    if (Buffer.byteLength(text) > room) throw new Error('it is full');
    fs.appendFileSync(file, text);
  } catch (error) {
    console.error(`leafproof: nothing was added to the job summary: ${messageOf(error)}`);
  }
}

/** Adds the job summary, and gives the annotations, which GitHub reads from stdout and from stderr. */
export function tellGitHub(verdict: Verdict, options: RenderOptions): Promise<string> {
  const summary = process.env.GITHUB_STEP_SUMMARY;
  if (summary) appendJobSummary(summary, verdict, options);
  return render(verdict, 'github', options);
}
