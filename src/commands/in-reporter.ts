import { judge } from '../checks/judge.js';
import { configPath } from '../host/playwright.js';
import { lazyRedact } from '../host/redactor.js';
import type { Run } from '../model/evidence.js';
import { holds } from '../model/paths.js';
import { redactVerdict, render } from '../output/render.js';
import { screenFor } from '../output/screen.js';
import { renderVerdict } from '../output/terminal.js';
import { openProject } from '../project/project.js';
import type { Recording } from '../reporter/recording.js';
import { appendJobSummary } from './print.js';

/** What the reporter's `verify: true` does once the run has ended. */
export async function judgeInReporter(
  { config }: Recording,
  run: Run | undefined,
): Promise<{ failed: boolean; text: string }> {
  const fromHere = holds(process.cwd(), config.dir);
  const projectRoot = fromHere ? process.cwd() : config.dir;
  const lane = run?.job?.lane;
  const project = await openProject({
    projectRoot,
    lane,
    config: configPath(config),
    ...(run?.listing && { allowDynamic: true }),
  });
  const judged = await judge(project, run ? [run] : [], { lane });
  const redact = lazyRedact({ folder: project.root });
  const verdict = redactVerdict(judged, redact);
  const options = { projectRoot: project.root, redact };
  const isOnGitHub = process.env.GITHUB_ACTIONS === 'true';
  if (isOnGitHub) await appendJobSummary(verdict, options);
  const annotations = isOnGitHub ? await render(verdict, 'github', options) : '';
  return {
    failed: verdict.outcome === 'failed',
    text: annotations + renderVerdict(verdict, screenFor(process.stderr, project.root, redact)),
  };
}
