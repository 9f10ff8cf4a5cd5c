import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { createAgent } from '../../src/driver/agents/create-agent.js';
import { Project } from '../support/project.js';

/** An agent whose CLI is the given script. */
function scripted(finished, script, { env = {}, ...options } = {}) {
  const project = new Project({ 'agent.cjs': `#!${process.execPath}\nconst fs = require('fs');\n${script}` }, finished);
  fs.chmodSync(project.path('agent.cjs'), 0o755);
  const agent = createAgent({
    agent: 'custom',
    agentCmd: path.relative('.', project.path('agent.cjs')),
    env: { PATH: process.env.PATH, HOME: project.root, ...env },
    ...options,
  });
  const task = {
    prompt: 'Write tests ✓',
    cwd: project.root,
    worker: 'api',
    manifestPath: project.path('manifest.json'),
  };
  return { project, agent, run: (extra = {}) => agent.run({ ...task, ...extra }) };
}

const REPORT = `fs.writeFileSync('seen', JSON.stringify({ args: process.argv.slice(2), env: process.env, stdin: fs.readFileSync(0, 'utf8') }));`;
const prints = (event, code = 0) =>
  `console.log(${JSON.stringify(JSON.stringify(event))}); process.exitCode = ${code};`;

/** Starts a child in its own session, and goes on once that has its signal handler. */
const daemon = (then, { stubborn = false, env = 'process.env' } = {}) => `
  const code = "${stubborn ? "process.on('SIGTERM', () => {});" : ''} console.log(); setTimeout(() => {}, 60000)";
  const child = require('child_process').spawn(process.execPath, ['-e', code], { detached: true, env: ${env} });
  child.stdout.once('data', () => { fs.writeFileSync('pid', String(child.pid)); ${then} });`;

async function isRunning(project) {
  const { stdout } = await project.start('ps', ['-o', 'state=', '-p', project.read('pid')]).done;
  return /^[^Z]/.test(stdout.trim());
}

describe.concurrent('agents', () => {
  test('gives the prompt and only the allowed variables, and redacts secrets', async ({ onTestFinished }) => {
    const env = { APP_TOKEN: 'se"cret\\+', CI: '1', OTHER: 'x', OPENAI_API_KEY: 'not-for-custom' };
    const script = `${REPORT} const t = process.env.APP_TOKEN; console.log(t, JSON.stringify(t), 1); console.error(t); process.exitCode = 1;`;
    const { project, run } = scripted(onTestFinished, script, { env, envPass: ['APP_TOKEN', 'CI'] });
    expect(await run()).toMatchObject({
      stdout: '[APP_TOKEN] "[APP_TOKEN]" 1\n',
      failure: { class: 'agent-output', message: 'The agent ended with exit code 1: [APP_TOKEN]' },
    });
    const seen = JSON.parse(project.read('seen'));
    expect(seen).toMatchObject({
      args: [],
      stdin: 'Write tests ✓',
      env: { LEAFPROOF_WORKER: 'api', LEAFPROOF_MANIFEST: project.path('manifest.json') },
    });
    expect(
      Object.keys(seen.env)
        .filter((name) => !/^(LEAFPROOF_|__CF)/.test(name))
        .sort(),
    ).toEqual(['APP_TOKEN', 'CI', 'HOME', 'PATH']);
  });

  test("Codex gets its key and default model, tests get no key, and the user's -c comes last", async ({
    onTestFinished,
  }) => {
    const off = 'sandbox_workspace_write.network_access=false';
    const options = {
      agent: 'codex',
      allowNetwork: true,
      agentArgs: ['-c', off],
      env: { OPENAI_API_KEY: 'dummy-key' },
    };
    const { project, agent, run } = scripted(onTestFinished, REPORT + prints({ type: 'turn.completed' }), options);
    expect((await run()).failure).toBeUndefined();
    const { args, env } = JSON.parse(project.read('seen'));
    expect(args.filter((arg) => arg.includes('network_access'))).toEqual([off.replace('false', 'true'), off]);
    expect(args.join(' ')).toContain('-m gpt-6.1-sol');
    expect(env.CODEX_API_KEY).toBe('dummy-key');
    expect(Object.keys(agent.testEnv)).toEqual(['PATH', 'HOME']);
  });

  test("Codex's MCP servers are off, and a keyring login keeps the bill", async ({ onTestFinished }) => {
    const home = new Project(
      { 'config.toml': 'cli_auth_credentials_store = "keyring"\n[mcp_servers."a.b"]\ncommand = "x"' },
      onTestFinished,
    );
    const env = { OPENAI_API_KEY: 'dummy-key', CODEX_HOME: home.root };
    const { project, run } = scripted(onTestFinished, REPORT, { agent: 'codex', env });
    await run();
    const seen = JSON.parse(project.read('seen'));
    expect(seen.args).toContain('mcp_servers={"a.b"={enabled=false}}');
    expect(seen.env.CODEX_API_KEY).toBeUndefined();
  });

  test('Antigravity gets the prompt as an event, and only its workspace', async ({ onTestFinished }) => {
    const script = `${REPORT} fs.writeFileSync('manifest.json', '{}');`;
    const { project, run } = scripted(onTestFinished, script, { agent: 'agy', model: 'm' });
    expect((await run()).failure).toBeUndefined();
    const { args, stdin } = JSON.parse(project.read('seen'));
    expect(JSON.parse(stdin)).toEqual({ event: 'user', message: { role: 'user', content: 'Write tests ✓' } });
    expect(args.slice(-5)).toEqual(['--sandbox', '--add-dir', project.root, '--model', 'm']);
  });

  const denied = { type: 'result', permission_denials: [{ tool_name: 'Write' }] };
  test.for([
    ['codex', prints({ type: 'turn.failed', error: { message: 'status 503' } }, 1), 'environment-transport'],
    ['codex', prints({ type: 'turn.failed', error: { message: 'status 401' } }, 1), 'environment-configuration'],
    ['codex', prints('garbage'), 'environment-parser'],
    ['codex', `console.error("unexpected argument '--x'"); process.exitCode = 2;`, 'usage'],
    [
      'claude',
      prints({ type: 'result', subtype: 'success', is_error: true, result: 'API Error: 529' }),
      'environment-transport',
    ],
    ['claude', prints(denied), 'environment-configuration'],
    ['claude', `${prints(denied)} fs.writeFileSync('manifest.json', '{}');`, undefined],
    ['claude', prints('garbage'), 'environment-parser'],
    ['claude', `console.error("unknown option '--restricted'"); process.exitCode = 1;`, 'environment-configuration'],
    ['agy', prints({ event: 'result', result: { status: 'ERROR', error: 'status 503' } }, 3), 'environment-transport'],
    ['agy', `console.error('a tool was auto-denied');`, 'environment-configuration'],
    ['custom', `throw new Error('crash at agent.js:503:1');`, 'agent-output'],
  ])('classifies %s: %s', async ([agent, script, expected], { onTestFinished }) => {
    expect((await scripted(onTestFinished, script, { agent }).run()).failure?.class).toBe(expected);
  });

  test('keeps only the end of a flood', async ({ onTestFinished }) => {
    const { stdout } = await scripted(onTestFinished, `console.log('x'.repeat(2e7) + 'end');`).run();
    expect(stdout.length).toBeLessThan(2 ** 22);
    expect([stdout.slice(0, 24), stdout.slice(-4)]).toEqual(['[earlier output dropped]', 'end\n']);
  });

  test('reports a timeout', async ({ onTestFinished }) => {
    const { run } = scripted(onTestFinished, 'setInterval(() => {}, 1000);', { timeoutMs: 200 });
    expect((await run()).failure?.class).toBe('environment-timeout');
  });

  test('ends a daemon that a finished agent left', async ({ onTestFinished }) => {
    const { project, run } = scripted(onTestFinished, daemon('process.exit();'));
    expect((await run()).failure).toBeUndefined();
    expect(await isRunning(project)).toBe(false);
  });

  test('an abort kills a descendant that ignores SIGTERM', async ({ onTestFinished }) => {
    const { project, run } = scripted(onTestFinished, daemon('', { stubborn: true, env: '{}' }));
    const controller = new AbortController();
    const running = run({ signal: controller.signal });
    await vi.waitUntil(() => fs.existsSync(project.path('pid')), 30_000);
    controller.abort(new Error('stop'));
    await expect(running).rejects.toThrow('stop');
    expect(await isRunning(project)).toBe(false);
  });

  test.for([
    ['codex', {}, prints('spawn_agent'), true],
    ['codex', {}, prints('exec_command'), false],
    ['claude', { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1' }, prints({ tools: ['Task'] }), true],
    ['claude', {}, prints({ tools: ['Task'] }), false],
    ['custom', {}, prints('spawn_agent'), false],
  ])('probes %s with %j for teams', async ([agent, env, script, expected], { onTestFinished }) => {
    expect(await scripted(onTestFinished, script, { agent, env }).agent.supports('agent-team')).toBe(expected);
  });
});
