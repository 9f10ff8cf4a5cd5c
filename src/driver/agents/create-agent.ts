import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { runSupervised } from '../../host/process/supervised.js';
import { withTemporaryFolder } from '../../host/temporary.js';
import { LeafproofError, messageOf } from '../../model/errors.js';
import { refuse } from '../messages.js';
import { type Adapter, type AgentFailure, exitFailure } from './adapter.js';
import type { Agent, AgentOutput, AgentTask, CompleteAgent } from './agent.js';
import { agy } from './agy.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { type AgentOptions, checkOptions, findCommand, modelInArgs } from './options.js';
import { redactorFor } from './secrets.js';

/** Their addresses may hold a password. */
const PROXIES = ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'];

/** What any program needs to find its tools, its temp folder, its browsers and the network. */
const ALLOWED = [
  ...['PATH', 'HOME', 'USER', 'LOGNAME', 'LANG', 'LC_ALL', 'LC_CTYPE', 'TZ', 'TMPDIR'],
  ...[...PROXIES, 'NO_PROXY', 'no_proxy'],
  ...['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'PLAYWRIGHT_BROWSERS_PATH'],
  ...['SystemRoot', 'ComSpec', 'PATHEXT', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA', 'TEMP', 'TMP'],
];

function pick(env: NodeJS.ProcessEnv, names: string[]): NodeJS.ProcessEnv {
  return Object.fromEntries(names.filter((name) => env[name] !== undefined).map((name) => [name, env[name]]));
}

const custom: Adapter = {
  modelFlags: ['--model'],
  keys: [],
  settings: [],
  args: ({ userArgs }) => userArgs,
  failure: exitFailure,
};
const ADAPTERS = { codex, claude, agy, custom };

const PROBE_TIMEOUT_MS = 20_000;
const KEEP_BYTES = 4 * 2 ** 20;
/** Dropped from the start of cut output, where half a secret could stand unrecognised. */
const CUT_MARGIN = 2 ** 14;

function textOf(output: Buffer, redact: (text: string) => string): string {
  const text = redact(output.toString());
  return output.length < KEEP_BYTES ? text : `[earlier output dropped]\n${text.slice(CUT_MARGIN)}`;
}

/** An agent that is a command-line program. */
export function createAgent(options: AgentOptions): CompleteAgent {
  const { agent: name, agentArgs: userArgs = [], envPass = [], env = process.env } = options;
  const { timeoutMs = 1_200_000, allowNetwork = false } = options;
  checkOptions(options);
  const adapter = ADAPTERS[name];
  const ownModel = modelInArgs(options, adapter);
  const model = ownModel ?? options.model ?? adapter.defaultModel ?? null;
  const command = findCommand(options.agentCmd ?? adapter.command, env);

  const testEnv = pick(env, [...ALLOWED, ...envPass]);
  const passed = { ...testEnv, ...pick(env, [...adapter.keys, ...adapter.settings]) };
  const agentEnv = adapter.prepareEnv?.(passed) ?? passed;
  const hidden = adapter.keys.filter((key) => !envPass.includes(key));
  const secrets = (): NodeJS.ProcessEnv => pick(agentEnv, [...adapter.keys, ...envPass, ...PROXIES]);

  async function ask(args: string[], input: string): Promise<string> {
    const probe = { cwd: tmpdir(), env: agentEnv, input, timeoutMs: PROBE_TIMEOUT_MS, keepBytes: KEEP_BYTES };
    return (await runSupervised(command, args, probe)).stdout.toString();
  }

  async function work(task: AgentTask, scratch: string): Promise<AgentOutput> {
    const { prompt, cwd, worker, manifestPath, team = false, readable = [], mapEnv, signal } = task;
    const env = { ...(mapEnv?.(agentEnv) ?? agentEnv), LEAFPROOF_MANIFEST: manifestPath, LEAFPROOF_WORKER: worker };
    const place = { cwd, scratch, readable, env };
    const args = adapter.args({ model: ownModel ? null : model, userArgs, allowNetwork, hidden, team, ...place });
    const { redact } = redactorFor({ secrets }, { root: cwd });
    const limits = { timeoutMs, keepBytes: KEEP_BYTES, signal };
    const result = await runSupervised(command, args, {
      cwd,
      env,
      input: adapter.input?.(prompt) ?? prompt,
      ...limits,
    });
    const output = { stdout: textOf(result.stdout, redact), stderr: textOf(result.stderr, redact) };
    const failure: AgentFailure | undefined = result.timedOut
      ? { class: 'environment-timeout', message: `The agent timed out after ${timeoutMs} ms.` }
      : adapter.failure({ ...output, exit: result.exit, wroteManifest: team || existsSync(manifestPath) });
    return failure ? { ...output, failure } : output;
  }

  return {
    name,
    model,
    timeoutMs,
    testEnv,
    secrets,
    supports: async (mode) =>
      mode !== 'agent-team' || ((await adapter.offersTeam?.(ask, agentEnv, model, userArgs)) ?? false),
    run: (task) =>
      withTemporaryFolder((scratch) => work(task, scratch)).catch((error: unknown) => {
        if (task.signal?.aborted || !(error instanceof LeafproofError)) throw error;
        return { stdout: '', stderr: '', failure: { class: 'environment-configuration', message: error.message } };
      }),
  };
}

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
  if (typeof agent?.run !== 'function')
    refuse('The agent must be codex, claude, agy, custom, or an object with run().');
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
