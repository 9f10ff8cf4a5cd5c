import os from 'node:os';
import { expect, test } from 'vitest';
import { IMPORT, Project } from '../../support/project.js';
import { dispatching, event } from './projects.js';
import { type Fault, Stage, soon } from './stage.js';

/** Starts a daemon, says so, and hangs. */
const HANGS = `const { spawn } = require('node:child_process');
  spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
  ${event('hangs')}
  setTimeout(() => {}, 600_000);`;

async function expectAllEnded(stage: Stage, args: string[], fault: Fault) {
  const status = 128 + os.constants.signals[fault.signal];
  expect(await stage.run(args, fault)).toMatchObject({ status });
  if (fault.signal === 'SIGKILL') await soon(() => expect(stage.processes()).toEqual([]));
  else expect([stage.processes(), stage.temporaries(), stage.leftovers()]).toEqual([[], [], []]);
}

/** The signal must end every process that leafproof started. */
export function endsAllChildren({ signal, group }: Fault) {
  test('ends the workers, the web server and Chromium', async ({ onTestFinished }) => {
    const project = Project.fromFixture('browser', onTestFinished);
    project.write({
      'tests/cart.spec.ts': `${IMPORT}test('waits', async ({ page }) => {
          test.setTimeout(0); await page.goto('/'); ${event('open')} await page.waitForTimeout(600_000); });`,
    });
    await expectAllEnded(new Stage(project, onTestFinished), ['run'], { signal, group, at: 'open' });
  });

  test.for(['agent', 'scenario'])('ends all that the %s started', async (who, { onTestFinished }) => {
    const work = { w: [{ id: 'a', title: 'Chore' }] };
    const { stage, argsFor } = await dispatching(onTestFinished, work, {}, { 'hangs.cjs': HANGS });
    const args =
      who === 'agent'
        ? [...argsFor('w').filter((word) => !word.startsWith('--agent-arg')), '--agent-arg=hangs.cjs']
        : [...argsFor('w'), '--scenario-cmd=node hangs.cjs; true'];
    await expectAllEnded(stage, args, { signal, group, at: 'hangs' });
  });
}
