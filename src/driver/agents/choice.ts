import { messageOf } from '../../model/errors.js';
import { refuse } from '../refuse.js';
import type { Agent, AgentOutput, AgentTask, CompleteAgent } from './agent.js';
import { createAgent } from './create-agent.js';
import { ALLOWED, pick } from './environment.js';
import type { AgentOptions } from './options.js';

/** A built-in agent's name with its options, or an `Agent`. */
export interface AgentChoice extends Omit<AgentOptions, 'agent'> {
  agent: AgentOptions['agent'] | Agent;
}

const PROGRAM_OPTIONS = ['model', 'timeoutMs', 'agentCmd', 'agentArgs', 'allowNetwork'] as const;

async function runCatching(agent: Agent, task: AgentTask): Promise<AgentOutput> {
  try {
    return (await agent.run(task)) ?? {};
  } catch (error) {
    task.signal?.throwIfAborted();
    return { failure: { class: 'agent-output', message: messageOf(error) } };
  }
}

export function agentFrom(options: AgentChoice): CompleteAgent {
  const { agent, env = process.env, envPass = [] } = options;
  if (typeof agent === 'string') return createAgent({ ...options, agent });
  if (typeof agent?.run !== 'function') refuse('The agent must be codex, claude, custom, or an object with run().');
  const unused = PROGRAM_OPTIONS.find((name) => options[name] !== undefined);
  if (unused) refuse(`${unused} has no effect on an Agent object. Give it to createAgent.`);

  const passed = pick(env, envPass);
  return {
    name: agent.name,
    model: agent.model ?? null,
    timeoutMs: agent.timeoutMs ?? null,
    testEnv: { ...(agent.testEnv ?? pick(env, ALLOWED)), ...passed },
    secrets: () => ({ ...agent.secrets?.(), ...passed }),
    supports: async (mode) => agent.supports?.(mode) ?? mode !== 'agent-team',
    run: (task) => runCatching(agent, task),
  };
}
