import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { checkout, config, IMPORT, leafproofCli, Project } from '../support/project.js';

const KEPT = `${IMPORT}test('adds', () => { expect(1).toBe(1); });\n`;
const files = { 'playwright.config.ts': config(), 'tests/a.spec.ts': KEPT, 'node_modules/.tmp/.keep': '' };

function hookEnv(project) {
  return { CLAUDE_PROJECT_DIR: '', TMPDIR: project.path('node_modules/.tmp') };
}

async function stop(project, args = [], input = {}, env = {}) {
  const stdin = typeof input === 'string' ? input : JSON.stringify({ session_id: 's1', cwd: project.root, ...input });
  const words = [leafproofCli, 'stop-hook', ...args];
  const { code, stdout } = await project.start(process.execPath, words, { ...hookEnv(project), ...env }, stdin).done;
  expect(code).toBe(0);
  return JSON.parse(stdout || '{}');
}

const released = (text) => ({ systemMessage: expect.stringContaining(text) });

describe.concurrent('leafproof stop-hook', () => {
  test('blocks until the command that it names has passed, and again after an edit', async (context) => {
    const project = new Project(files, context.onTestFinished);
    const args = ['tests', '--max-blocks', '1'];
    const first = await stop(project, args);
    expect(first).toEqual({ decision: 'block', reason: expect.stringContaining('no-evidence (1)') });
    expect(first.reason).toContain(`cd ${project.root} && npx leafproof run tests\n`);
    await project.cli(['run', 'tests']);
    expect(await stop(project, args, { stop_hook_active: true })).toEqual({});
    project.write({ 'tests/a.spec.ts': `${KEPT}// edited` });
    expect((await stop(project, args)).reason).toContain('stale-source');
  });

  test('blocks a weaker matcher, though the tests pass', async (context) => {
    const spec = (matcher) => ({
      'tests/a.spec.ts': `${IMPORT}test('adds', () => { expect(process.pid).${matcher}; });`,
    });
    const project = new Project({ ...files, ...spec('toBe(42)') }, context.onTestFinished);
    await project.commit();
    project.write(spec('toBeDefined()'));
    expect((await project.cli(['run'])).code).toBe(0);
    expect(await stop(project, ['--since', 'HEAD'])).toEqual({
      decision: 'block',
      reason: expect.stringContaining('weaker-matcher (1)'),
    });
  });

  test('follows the agent into another worktree, but not into a subfolder', async (context) => {
    const project = new Project(files, context.onTestFinished);
    await project.commit();
    await project.git('worktree', 'add', '-q', 'other');
    const from = (cwd) => stop(project, [], { cwd: project.path(cwd) }, { CLAUDE_PROJECT_DIR: project.root });
    expect((await from('tests')).reason).toContain(`cd ${project.root} &&`);
    expect((await from('other/tests')).reason).toContain(`cd ${project.path('other')} &&`);
  });

  test('an agent with background tasks keeps its blocks', async (context) => {
    const project = new Project({ ...files, 'leafproof.config.json': '{' }, context.onTestFinished);
    const stopWith = (types, stop_hook_active) =>
      stop(project, ['--max-blocks', '1'], { stop_hook_active, background_tasks: types.map((type) => ({ type })) });
    expect(await stopWith(['subagent'], false)).toEqual(released('background tasks'));
    expect((await stopWith(['shell'], false)).decision).toBe('block');
    expect(await stopWith(['shell'], true)).toEqual(released('background tasks'));
    expect((await stopWith([], true)).decision).toBe('block');
  });

  test('blocks a bounded number of times in each session, also on a broken set-up', async (context) => {
    const project = new Project({ ...files, 'leafproof.config.json': '{' }, context.onTestFinished);
    const again = (session_id) => stop(project, ['--max-blocks', '2'], { session_id, stop_hook_active: true });
    expect((await again('../a')).reason).toContain('could not run: leafproof.config.json');
    expect((await again('../a')).decision).toBe('block');
    expect(await again('../a')).toEqual(released('still FAILS'));
    expect(await again('../a')).toEqual(released('still FAILS'));
    expect((await again('b')).decision).toBe('block');
  });

  test('blocks on a swallowed failure, and names its line in the helper', async (context) => {
    const helper = `${IMPORT}\nexport function sign() { try { expect(Math.sign(process.pid)).toBe(2); } catch {} }`;
    const spec = `${IMPORT}import { sign } from './helper';\n\n\ntest('adds', () => { sign(); });`;
    const project = new Project(
      { ...files, 'tests/helper.ts': helper, 'tests/a.spec.ts': spec },
      context.onTestFinished,
    );
    await project.cli(['run']);
    expect((await stop(project)).reason).toMatch(/ignored-failure.*\n +tests\/helper.ts:3 /);
  });

  test('blocks once when it cannot count', async (context) => {
    const project = new Project({ ...files, 'leafproof.config.json': '{' }, context.onTestFinished);
    const env = { TMPDIR: project.path('absent') };
    expect((await stop(project, [], {}, env)).decision).toBe('block');
    expect(await stop(project, [], { stop_hook_active: true }, env)).toEqual(released('still FAILS'));
    expect(await stop(project, [], { session_id: undefined, stop_hook_active: true })).toEqual(released('still FAILS'));
  });

  test('never blocks on bad flags or input', async (context) => {
    const project = new Project(files, context.onTestFinished);
    expect(await stop(project, ['--approved'])).toEqual(released("unknown option '--approved'"));
    expect(await stop(project, ['--max-blocks', 'many'])).toEqual(released('whole number'));
    expect(await stop(project, [], 'not json')).toEqual(released('checked nothing'));
  });

  test('the documented hook catches a deleted test, wherever the agent has gone', async (context) => {
    const spec = `${KEPT}test('removes', () => { expect('a').toBe('b'); });\n`;
    const project = new Project({ ...files, 'tests/a.spec.ts': spec }, context.onTestFinished);
    await project.git('update-ref', 'refs/remotes/origin/main', await project.commit());
    fs.mkdirSync(project.path('node_modules/.bin'));
    fs.symlinkSync(leafproofCli, project.path('node_modules/.bin/leafproof'));
    project.write({ 'tests/a.spec.ts': KEPT });
    await project.cli(['run']);
    const [, settings] = /```json\n(\{\s*"hooks".*?)```/s.exec(
      fs.readFileSync(`${checkout}/docs/guides/agents.md`, 'utf8'),
    );
    const { command } = JSON.parse(settings).hooks.Stop[0].hooks[0];
    const env = { ...hookEnv(project), CLAUDE_PROJECT_DIR: project.root };
    const input = JSON.stringify({ session_id: 's', cwd: project.path('tests') });
    const { stdout } = await project.start('sh', ['-c', `cd tests && ${command}`], env, input).done;
    expect(JSON.parse(stdout || '{}')).toEqual({ decision: 'block', reason: expect.stringContaining('removes') });
  });
});
