import fs from 'node:fs';
import os from 'node:os';
import { expect, test } from 'vitest';
import { IMPORT, Project } from '../../support/project.js';
import type { KillPoints } from './kill-points.js';
import { automating, committed, dispatching, PLAN, SCAFFOLD, SUITE, served } from './projects.js';
import { type Fault, type Stage, soon } from './stage.js';

/** Sends the signal, and checks what must hold after any. `usual` is the exit code if it comes too late. */
async function interrupt(stage: Stage, args: string[], fault: Fault, { usual = 0, outputs = /^$/, env = {} } = {}) {
  const before = stage.userState(outputs);
  const killed = await stage.run(args, fault, env);
  const where = `${args[0]}, ${JSON.stringify(fault)}: exit ${killed.status} after "${killed.events().at(-1)}"`;
  if (typeof fault.at === 'string')
    expect(killed.events().filter((line) => line.endsWith(` ${fault.at}`)).length, where).toBeGreaterThanOrEqual(
      fault.nth ?? 1,
    );
  expect([128 + os.constants.signals[fault.signal], usual], where).toContain(killed.status);
  if (fault.signal !== 'SIGKILL') {
    expect([stage.temporaries(), stage.processes()], where).toEqual([[], []]);
    // A signal to the group can end Playwright in the middle of a write. A verified commit is held for the next run.
    const left = stage.leftovers().filter((file) => !/^(leafproof-report|\.git\/refs\/leafproof)\//.test(file));
    expect(left, where).toEqual([]);
  }
  expect(stage.userState(outputs), where).toEqual(before);
  return { ...killed, where };
}

/** Starts at once, while the children of a killed leafproof may still be there. */
async function runAgain(stage: Stage, args: string[], where: string) {
  const { status, output } = await stage.run(args);
  const { stdout, stderr } = await output;
  expect(status, `${where}\n${stdout}${stderr}`).toBe(0);
  await soon(() => expect(stage.processes(), where).toEqual([]));
  expect([stage.temporaries(), stage.leftovers()], where).toEqual([[], []]);
  return stdout;
}

/** What must hold wherever a command is interrupted. */
export function survivesSignals(killPoints: KillPoints) {
  test('of dispatch loses nothing and lands nothing twice', async ({ onTestFinished }) => {
    const scaffold = `${IMPORT}import { sum } from '../sum';\ntest.skip('adds', () => { expect(sum(1, 2)).toBe(3); });`;
    const issues = [
      { id: 'r', title: 'RED: adds' },
      { id: 'c', title: 'Chore' },
      { id: 'g', title: 'GREEN: adds', needs: ['r'] },
    ];
    const script = {
      r: { write: { 'tests/a.spec.ts': scaffold } },
      g: {
        write: { 'tests/a.spec.ts': scaffold.replace('.skip', ''), 'sum.ts': 'export const sum = (a, b) => a + b;' },
      },
    };
    const open = async () => {
      const made = await dispatching(onTestFinished, { w: issues }, script, {
        'sum.ts': 'export const sum = () => 0;',
      });
      const { project, outside } = made.stage;
      await project.git('clone', '-q', '--bare', '.', outside.path('origin.git'));
      await project.git('remote', 'add', 'origin', outside.path('origin.git'));
      return { ...made, args: [...made.argsFor('w'), '--integrate', '--scenario-cmd=node --version'] };
    };
    const outputs = new RegExp(`^${PLAN}$|^\\.git/(FETCH_HEAD|packed-refs\\.lock|refs/(heads/bc|leafproof|remotes)/)`);
    for (const fault of await killPoints('dispatch', open)) {
      const { stage, args, statuses } = await open();
      const { where } = await interrupt(stage, args, fault, { outputs });
      expect(await runAgain(stage, args, where), where).toContain('work_done');
      expect(statuses(), where).toEqual(['closed', 'closed', 'closed']);
      const landed = await stage.project.git('-C', stage.outside.path('origin.git'), 'log', '--format=%s', 'main');
      expect(landed.split('\n').sort(), where).toEqual(['Chore', 'change', 'feat(green): adds', 'test(red): adds']);
    }
  });

  test('of automate leaves whole files, and the same command finishes the work', async ({ onTestFinished }) => {
    const faults = await killPoints('automate', () => automating(onTestFinished));
    for (const [round, fault] of faults.entries()) {
      const { stage, args, versions } = await automating(onTestFinished);
      const { project } = stage;
      const outputs = /^(_bmad-output|tests)\//;
      const { where } = await interrupt(stage, args, fault, { outputs });
      for (const [file, texts] of Object.entries(versions))
        expect(texts, where).toContain(fs.existsSync(project.path(file)) ? project.read(file) : undefined);
      const [checkpoint] = stage.files().filter((file) => /automation-summary.*\.md$/.test(file));
      // Generating again would undo a repair, which is refused as any change to an expected value is.
      const isRepaired = checkpoint && project.read(checkpoint).includes('healing_rounds_used: 1');
      const resumes = isRepaired || (checkpoint && round % 2 === 1);
      const result = JSON.parse(await runAgain(stage, resumes ? [...args, `--checkpoint=${checkpoint}`] : args, where));
      expect(result, where).toMatchObject({ executionStatus: 'passed', counts: { final: { passed: 2 } } });
      for (const [file, texts] of Object.entries(versions)) expect(project.read(file), where).toBe(texts.at(-1));
    }
  });

  test('of run lets no earlier pass stand in for it', async ({ onTestFinished }) => {
    const stage = await committed(new Project({ ...SUITE, ...(await served()) }, onTestFinished), onTestFinished);
    expect(await stage.run(['run'])).toMatchObject({ status: 0 });
    for (const fault of await killPoints('run', async () => ({ stage, args: ['run'] }))) {
      const { where, events } = await interrupt(stage, ['run'], fault, { usual: 1, env: { BROKEN: '1' } });
      if (events().some((line) => line.endsWith('test a')))
        expect(await stage.project.json(['verify'], stage.env), where).toMatchObject({ outcome: 'failed' });
      await runAgain(stage, ['run'], where);
      expect(await stage.project.json(['verify'], stage.env), where).toMatchObject({ outcome: 'pass' });
    }
  });

  test('of red leaves the scaffolds skipped, and no evidence', async ({ onTestFinished }) => {
    const stage = await committed(new Project({ ...SCAFFOLD, ...(await served()) }, onTestFinished), onTestFinished);
    for (const fault of await killPoints('red', async () => ({ stage, args: ['red'] }))) {
      const { where } = await interrupt(stage, ['red'], fault);
      expect(fs.existsSync(stage.project.path('leafproof-report')), where).toBe(false);
      await runAgain(stage, ['red'], where);
    }
  });
}
