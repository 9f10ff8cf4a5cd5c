import { describe, expect, test } from 'vitest';
import { IMPORT, leafproofCli, Project, rows } from '../../support/project.js';
import { SPEC } from '../../support/scripted-agent.js';
import { ROUNDS } from './kill-points.js';
import { automating, committed, dispatching, event, SUITE } from './projects.js';
import { type Fault, hasProc, Stage, soon } from './stage.js';

const SIGNALS: [Fault['signal'], boolean, number][] = [
  ['SIGTERM', true, 143],
  ['SIGKILL', false, 137],
  ['SIGKILL', true, 137],
  ['SIGHUP', true, 129],
  ['SIGINT', true, 130],
  ['SIGTERM', false, 143],
  ['SIGHUP', false, 129],
  ['SIGINT', false, 130],
];

/** Starts a daemon, says so, and hangs. */
const HANGS = `const { spawn } = require('node:child_process');
  spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
  ${event('hangs')}
  setTimeout(() => {}, 600_000);`;

async function expectAllEnded(stage: Stage, args: string[], fault: Fault, status: number) {
  expect(await stage.run(args, fault)).toMatchObject({ status });
  if (fault.signal === 'SIGKILL') await soon(() => expect(stage.processes()).toEqual([]));
  else expect([stage.processes(), stage.temporaries(), stage.leftovers()]).toEqual([[], [], []]);
}

describe.runIf(hasProc).concurrent('an interrupt', () => {
  describe.for(SIGNALS.slice(0, 2 * ROUNDS))('by %s, to the group: %s,', ([signal, group, status]) => {
    test('ends the workers, the web server and Chromium', async ({ onTestFinished }) => {
      const project = Project.fromFixture('browser', onTestFinished);
      project.write({
        'tests/cart.spec.ts': `${IMPORT}test('waits', async ({ page }) => {
          test.setTimeout(0); await page.goto('/'); ${event('open')} await page.waitForTimeout(600_000); });`,
      });
      await expectAllEnded(new Stage(project, onTestFinished), ['run'], { signal, group, at: 'open' }, status);
    });

    test.for(['agent', 'scenario'])('ends all that the %s started', async (who, { onTestFinished }) => {
      const work = { w: [{ id: 'a', title: 'Chore' }] };
      const { stage, argsFor } = await dispatching(onTestFinished, work, {}, { 'hangs.cjs': HANGS });
      const args =
        who === 'agent'
          ? [...argsFor('w').filter((word) => !word.startsWith('--agent-arg')), '--agent-arg=hangs.cjs']
          : [...argsFor('w'), '--scenario-cmd=node hangs.cjs; true'];
      await expectAllEnded(stage, args, { signal, group, at: 'hangs' }, status);
    });
  });

  test('sweeps the worktrees of a killed dispatch, but not one that was kept', async ({ onTestFinished }) => {
    const work = { kept: [{ id: 'k', title: 'Blocked' }], w: [{ id: 'a', title: 'Chore' }] };
    const script = { k: { failures: [{ title: 'No', cause: 'blocker' }] } };
    const { stage, argsFor } = await dispatching(onTestFinished, work, script);
    const [{ keptAt }] = (await stage.project.json(argsFor('kept'), stage.env)).failures;
    await stage.run(argsFor('w'), { signal: 'SIGKILL', at: 'start dispatch-agent.mjs' });
    await stage.run(argsFor('w'), { signal: 'SIGKILL', at: `rename leafproof.plan.yaml` });
    expect(await stage.run(argsFor('w'))).toMatchObject({ status: 0 });
    expect((await stage.project.git('worktree', 'list')).match(/^\S+/gm)).toEqual([stage.project.root, keptAt]);
    expect(stage.temporaries()).toHaveLength(1);
    expect(await stage.project.git('-C', keptAt, 'status', '--short')).toContain('notes/k.md');
    expect(await stage.project.git('status', '--short')).toBe('M leafproof.plan.yaml');
  });

  test('between two files of a delivery leaves both to be proven', async ({ onTestFinished }) => {
    const { stage, args } = await automating(onTestFinished, { write: {} });
    stage.project.write({ '_bmad/config.toml': '[modules.tea]\nauto_heal_failures = false\n' });
    await stage.run(args, { signal: 'SIGKILL', at: 'rename old.spec.ts' });
    expect(stage.project.read(SPEC)).toContain('two');
    const again = await stage.project.cli(args, stage.env);
    expect(JSON.parse(again.stdout)).toMatchObject({
      counts: { final: { executed: 2, passed: 1 } },
      remainingFailures: [expect.stringContaining('two')],
    });
    expect(stage.leftovers()).toEqual([]);
  });

  test('of a filtered run keeps its failure until that selection runs again', async ({ onTestFinished }) => {
    const stage = await committed(new Project(SUITE, onTestFinished), onTestFinished);
    const { project, env } = stage;
    await project.playwright([], env);
    await stage.run(['run', '--', 'a.spec'], { signal: 'SIGKILL', group: true, at: 'test b' }, { BROKEN: '1' });
    await project.playwright(['--grep', 'b$'], env);
    expect(rows(await project.json(['verify']))).toEqual(['unfinished-run playwright.config.ts']);
    await project.playwright(['a.spec'], env);
    expect(await project.json(['verify'])).toMatchObject({ outcome: 'pass' });
  });

  test('ends the wait for a request on stdin', async ({ onTestFinished }) => {
    const project = new Project({}, onTestFinished);
    // More than a pipe holds, so the signal is sent only once leafproof is reading.
    const script = `mkfifo in; "$0" "$1" automate --agent none <in & exec 3>in; head -c 200000 /dev/zero >&3; kill $!; wait $!`;
    expect(await project.start('sh', ['-c', script, process.execPath, leafproofCli]).done).toMatchObject({ code: 143 });
  });
});
