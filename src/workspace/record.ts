import fs from 'node:fs';
import path from 'node:path';
import { withTemporaryFolder } from '../host/temporary.js';
import { LeafproofError } from '../model/errors.js';
import type { Evidence } from '../model/evidence.js';
import { type Project, playwrightIn } from '../project/project.js';
import { withoutStack } from '../reporter/error-text.js';
import { readEvidenceAt } from '../reporter/read-evidence.js';
import { playwrightTest } from './launch.js';

/** Runs Playwright with the reporter added, and gives that run's evidence and no other. */
export function record(project: Project, args: string[], output?: NodeJS.WritableStream): Promise<Evidence[]> {
  return withTemporaryFolder(async (folder) => {
    const handoff = path.join(folder, 'run.json');
    const env = {
      ...(project.env ?? process.env),
      LEAFPROOF_HANDOFF: handoff,
      ...(project.allowDynamic && { LEAFPROOF_ALLOW_DYNAMIC: '1' }),
    };
    // Until the reporter exists, stderr is held back: it may be a config's mistake, with Playwright's stack.
    const held: Buffer[] = [];
    const release = (): void => {
      for (const chunk of held.splice(0)) output?.write(chunk);
    };
    const onStderr = (chunk: Buffer): void => {
      held.push(chunk);
      if (fs.existsSync(handoff)) release();
    };
    const { code } = await playwrightTest(args, {
      ...playwrightIn(project),
      reporter: 'reporter',
      env,
      output,
      onStderr,
    });
    const started = fs.existsSync(handoff);
    if (!started && code) {
      const cause = withoutStack(Buffer.concat(held).toString());
      throw new LeafproofError(cause.startsWith('error: ') ? 'usage' : 'config', `Playwright did not start:\n${cause}`);
    }
    release();
    if (!started) return [];
    // Another reporter, or a crash on the way out, can fail a run after ours has ended.
    return readEvidenceAt([handoff], project.root).map((item) =>
      item.status === 'passed' && code !== 0 ? { ...item, status: 'failed' } : item,
    );
  });
}
