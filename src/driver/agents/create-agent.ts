import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { runSupervised } from '../../host/process/supervised.js';
import { LeafproofError } from '../../model/errors.js';
import { type Adapter, type AgentFailure, exitFailure } from './adapter.js';
import type { AgentOutput, AgentTask, CompleteAgent } from './agent.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { ALLOWED, PROXIES, pick } from './environment.js';
import { type AgentOptions, checkOptions, findCommand, modelInArgs } from './options.js';
import { redactorFor } from './secrets.js';

const custom: Adapter = {
  modelFlags: ['--model'],
  keys: [],
  settings: [],
  args: ({ userArgs }) => userArgs,
  failure: exitFailure,
};
const ADAPTERS = { codex, claude, custom };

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
  const {
    agent: name,
    timeoutMs = 1_200_000,
    agentArgs: userArgs = [],
    envPass = [],
    allowNetwork = false,
    env = process.env,
  } = options;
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

  async function work(task: AgentTask): Promise<AgentOutput> {
    const { prompt: input, cwd, worker, manifestPath, team = false, signal } = task;
    const args = adapter.args({
      model: ownModel ? undefined : (model ?? undefined),
      userArgs,
      allowNetwork,
      hidden,
      team,
    });
    const taskEnv = {
      ...(task.mapEnv?.(agentEnv) ?? agentEnv),
      LEAFPROOF_MANIFEST: manifestPath,
      LEAFPROOF_WORKER: worker,
    };
    const { redact } = redactorFor({ secrets }, { root: cwd });
    const result = await runSupervised(command, args, {
      cwd,
      env: taskEnv,
      input,
      timeoutMs,
      keepBytes: KEEP_BYTES,
      signal,
    });
    const output = { stdout: textOf(result.stdout, redact), stderr: textOf(result.stderr, redact) };
    const failure: AgentFailure | undefined = result.timedOut
      ? { class: 'environment-timeout', message: `The agent timed out after ${timeoutMs} ms.` }
      : adapter.failure({ ...output, exit: result.exit, wroteManifest: existsSync(manifestPath) });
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
      work(task).catch((error: unknown) => {
        if (task.signal?.aborted || !(error instanceof LeafproofError)) throw error;
        return { stdout: '', stderr: '', failure: { class: 'environment-configuration', message: error.message } };
      }),
  };
}
