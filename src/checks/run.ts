import { LeafproofError } from '../model/errors.js';
import type { Verdict } from '../model/verdict.js';
import { openProject } from '../project/project.js';
import { parsePlaywrightArgs } from '../reporter/playwright-args.js';
import { gatherLaneFacts, type JudgeOptions } from './judge.js';
import { recordLanes } from './lanes/run-lanes.js';
import { type ReviewOptions, reviewed } from './review.js';

export interface RunOptions extends JudgeOptions, Omit<ReviewOptions, 'updateBaseline'> {
  /** More arguments for `playwright test`. Its filters never narrow what is owed. */
  playwrightArgs?: string[];
  /** Where Playwright's own output goes. Default: nowhere. */
  output?: NodeJS.WritableStream;
}

/**
 * Runs Playwright with the reporter added, and judges that run alone. The config needs no change.
 * With lanes, it runs the one that is named, or else each in turn.
 * @throws LeafproofError for bad options, settings or Playwright arguments, or a config that does not load.
 */
export async function run(options: RunOptions = {}): Promise<Verdict> {
  const { playwrightArgs = [], output } = options;
  const given = parsePlaywrightArgs(playwrightArgs);
  const givenConfig = given.options.get('--config')?.[0];
  if (givenConfig && options.config) throw new LeafproofError('usage', 'Name the config once, with --config.');
  const project = await openProject({ ...options, config: options.config ?? givenConfig });
  return reviewed(project, options, async (trusted) =>
    gatherLaneFacts(trusted, await recordLanes(trusted, options, playwrightArgs, output), options),
  );
}
