import fs from 'node:fs';
import path from 'node:path';
import { playwrightTest } from '../host/playwright.js';
import { withTemporaryFolder } from '../host/temporary.js';
import { LeafproofError } from '../model/errors.js';
import type { Evidence } from '../model/evidence.js';
import { loadRules, withoutStack } from '../reporter/listing.js';
import { readEvidenceAt } from '../reporter/read-evidence.js';
import { type Project, playwrightIn } from './project.js';

/** Runs Playwright with the reporter added, and gives that run's evidence and no other. */
export function record(project: Project, args: string[], output?: NodeJS.WritableStream): Promise<Evidence[]> {
  return withTemporaryFolder(async (folder) => {
    const handoff = path.join(folder, 'run.json');
    const env = {
      ...(project.env ?? process.env),
      LEAFPROOF_HANDOFF: handoff,
      ...(project.allowDynamic && { LEAFPROOF_ALLOW_DYNAMIC: '1' }),
    };
    const { code, stderr } = await playwrightTest(args, {
      ...playwrightIn(project),
      reporter: 'reporter',
      env,
      output,
    });
    if (!fs.existsSync(handoff)) {
      if (code === 0 || code === null) return [];
      // No reporter was made, so the fault is in the config or in the arguments.
      await loadRules(playwrightIn(project));
      throw new LeafproofError('usage', `Playwright did not start.${stderr && `\n${withoutStack(stderr)}`}`);
    }
    // Another reporter, or a crash on the way out, can fail a run after ours has ended.
    return readEvidenceAt([handoff], project.root).map((item) =>
      item.status === 'passed' && code !== 0 ? { ...item, status: 'failed' } : item,
    );
  });
}
