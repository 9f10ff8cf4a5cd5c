import { describe, expect, test } from 'vitest';
import { leafproofCli, Project, rows } from '../../support/project.js';
import { SPEC } from '../../support/scripted-agent.js';
import { endsAllChildren } from './children.js';
import { automating, committed, dispatching, SUITE } from './projects.js';
import { type Fault, hasProc } from './stage.js';

const FAULTS: Fault[] = [
  { signal: 'SIGTERM', group: true },
  { signal: 'SIGKILL', group: false },
];

describe.runIf(hasProc).concurrent('an interrupt', () => {
  describe.for(FAULTS)('by $signal, to the group: $group,', endsAllChildren);

  test('sweeps the workspaces of a killed dispatch, but not one that was kept', async ({ onTestFinished }) => {
    const work = { kept: [{ id: 'k', title: 'Blocked' }], w: [{ id: 'a', title: 'Chore' }] };
    const script = { k: { failures: [{ title: 'No', cause: 'blocker' }] } };
    const { stage, argsFor } = await dispatching(onTestFinished, work, script);
    const [{ keptAt }] = (await stage.project.json(argsFor('kept'), stage.env)).failures;
    await stage.run(argsFor('w'), { signal: 'SIGKILL', at: 'start dispatch-agent.mjs' });
    await stage.run(argsFor('w'), { signal: 'SIGKILL', at: `rename leafproof.plan.yaml` });
    expect(await stage.run(argsFor('w'))).toMatchObject({ status: 0 });
    expect((await stage.project.git('worktree', 'list')).match(/^\S+/gm)).toEqual([stage.project.root]);
    expect(stage.temporaries()).toHaveLength(1);
    expect(await stage.project.git('-C', keptAt, 'status', '--short', '-uall')).toContain('notes/k.md');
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
