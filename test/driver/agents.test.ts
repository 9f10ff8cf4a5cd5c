import { describe, expect, test } from 'vitest';
import { createAgent } from '../../src/driver/agents/create-agent.js';
import { resolveExecutionMode } from '../../src/driver/execution-mode.js';

describe('createAgent', () => {
  test.for([
    [{ agentCmd: undefined }, 'needs --agent-cmd'],
    [{ agentCmd: './no-such-agent' }, 'not found'],
    [{ agentCmd: './src' }, 'not found'],
    [{ agent: 'codex', model: 'a', agentArgs: ['-m', 'b'] }, 'twice'],
    [{ agent: 'codex', model: 'a', agentArgs: ['-c', 'model="b"'] }, 'twice'],
    [{ agent: 'claude', model: 'a', agentArgs: ['--model=b'] }, 'twice'],
    [{ agent: 'claude', allowNetwork: true }, 'only for --agent codex'],
    [{ timeoutMs: 0 }, '--timeout-ms'],
    [{ timeoutMs: 2 ** 31 }, '--timeout-ms'],
    [{ envPass: ['A=b'] }, '--env-pass'],
  ])('refuses %j', ([options, message]) => {
    expect(() => createAgent({ agent: 'custom', agentCmd: process.execPath, ...options })).toThrow(message);
  });
});

describe('execution mode', () => {
  const agent = (...modes) => ({ name: 'custom', supports: async (mode) => modes.includes(mode) });
  const all = agent('agent-team', 'subagent', 'sequential');

  test.for([
    ['Use Agent Teams.', 'agent-team'],
    ['agentteam', 'agent-team'],
    ['with sub agents, please', 'subagent'],
    ['mode: auto', 'agent-team'],
    ['automate auto-save and subagents-list in src/auto, auto.ts and autoñ', 'sequential'],
  ])('"%s" gives %s', async ([request, mode]) => {
    expect((await resolveExecutionMode({ configured: 'sequential', probe: true, request }, all)).mode).toBe(mode);
  });

  test('falls back only with the probe', async () => {
    const resolve = (configured, probe, using) => resolveExecutionMode({ configured, probe, request: '' }, using);
    expect(await resolve('agent-team', true, agent('subagent', 'sequential'))).toEqual({
      mode: 'subagent',
      why: 'tea_execution_mode is agent-team, and the custom agent does not support agent-team',
    });
    expect((await resolve('subagent', true, agent('agent-team', 'sequential'))).mode).toBe('sequential');
    expect((await resolve('auto', false, all)).mode).toBe('subagent');
    await expect(resolve('agent-team', false, agent('subagent'))).rejects.toMatchObject({ code: 'config' });
  });
});
