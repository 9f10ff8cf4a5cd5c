import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { leafproofCli, Project, rows } from '../../support/project.js';
import { automating, committed, dispatching, SCAFFOLD, SUITE } from './projects.js';
import { hasProc, type Stage, soon } from './stage.js';

/** Starts a run and holds it in its first test. The function that it gives lets the run finish. */
async function held<T>({ outside }: Stage, start: (env: object) => Promise<T>) {
  const running = start({ HOLD: outside.path('go') });
  await soon(() => fs.accessSync(outside.path('go.reached')));
  return () => {
    outside.write({ go: '' });
    return running;
  };
}

describe.runIf(hasProc).concurrent('two at once', () => {
  test('run, red and verify each judge their own', async ({ onTestFinished }) => {
    const stage = await committed(new Project({ ...SUITE, ...SCAFFOLD }, onTestFinished), onTestFinished);
    const { project } = stage;
    const finish = await held(stage, (env) =>
      project.json(['run', 'tests/a.spec.ts', '--', '--timeout=0'], { ...env, BROKEN: '1' }),
    );
    expect(await project.json(['run', 'tests/a.spec.ts', '--', '--grep', 'a$'])).toMatchObject({
      findings: [{ kind: 'not-run', titlePath: ['b'] }],
    });
    expect(await project.json(['red'])).toMatchObject({ outcome: 'red-verified' });
    expect(rows(await project.json(['verify']))).toContain('unfinished-run playwright.config.ts');
    expect(await finish()).toMatchObject({ findings: [{ kind: 'test-failed', titlePath: ['a'] }] });
  });

  test("Playwright's passing run does not erase the failing one beside it", async ({ onTestFinished }) => {
    const stage = await committed(new Project(SUITE, onTestFinished), onTestFinished);
    const { project } = stage;
    const finish = await held(stage, (env) => project.playwright(['--timeout=0'], env));
    expect(await project.playwright([], { BROKEN: '1' })).toMatchObject({ code: 1 });
    expect(await finish()).toMatchObject({ code: 0 });
    expect(await project.json(['verify'])).toMatchObject({ outcome: 'failed', findings: [{ titlePath: ['a'] }] });
  });

  test('a second automate is refused', async ({ onTestFinished }) => {
    const { stage, args } = await automating(onTestFinished);
    const { project, outside, env } = stage;
    outside.write({ 'script.json': JSON.stringify({ api: { hangs: true } }) });
    const { child, done } = project.start(process.execPath, [leafproofCli, ...args], env);
    await soon(() => outside.read('script.json.pid'));
    const stderr = expect.stringContaining(`Process ${child.pid} is already running automate`);
    expect(await project.cli(args, env)).toMatchObject({ code: 2, stderr });
    child.kill();
    expect(await done).toMatchObject({ code: 143 });
  });

  test('a second dispatch of the same work is refused', async ({ onTestFinished }) => {
    const work = { w: [{ id: 'a', title: 'Chore' }] };
    const { stage, argsFor } = await dispatching(onTestFinished, work, { a: { waitMs: 600_000 } });
    const both = [1, 2].map(() => stage.project.start(process.execPath, [leafproofCli, ...argsFor('w')], stage.env));
    const stderr = expect.stringContaining('is already dispatching w');
    expect(await Promise.race(both.map(({ done }) => done))).toMatchObject({ code: 2, stderr });
    await soon(() => expect(stage.outside.read('calls')).toBe('a\n'));
    for (const { child } of both) child.kill();
    expect((await Promise.all(both.map(({ done }) => done))).map(({ code }) => code).sort()).toEqual([143, 2]);
  });

  test('dispatches of other work share the plan and the repository', async ({ onTestFinished }) => {
    const chores = (id: string) => [1, 2, 3, 4].map((number) => ({ id: id + number, title: `Chore ${number}` }));
    const { stage, argsFor, statuses } = await dispatching(onTestFinished, { v: chores('v'), w: chores('w') });
    const results = await Promise.all(['v', 'w'].map((id) => stage.project.json(argsFor(id), stage.env)));
    expect(results).toMatchObject([{ status: 'drained' }, { status: 'drained' }]);
    expect(statuses()).toEqual(Array(8).fill('closed'));
    expect([stage.temporaries(), stage.leftovers()]).toEqual([[], []]);
  });
});
