import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { runSupervised } from '../../host/process/supervised.js';
import { LeafproofError } from '../../model/errors.js';
import type { ExecutionMode } from '../execution-mode.js';
import { type Adapter, type AgentFailure, exitFailure } from './adapter.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { ALLOWED, createRedactor, pick } from './environment.js';
import { type AgentOptions, checkOptions, findCommand, modelInArgs } from './options.js';

export type { AgentOptions };

export interface AgentTask {
  prompt: string;
  cwd: string;
  worker: string;
  /** Inside `cwd`, since the agent can write nowhere else. */
  manifestPath: string;
  /** Lets the agent delegate. */
  team?: boolean;
  mapEnv?: (env: NodeJS.ProcessEnv) => NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

/** Already redacted. */
export interface AgentOutput {
  stdout: string;
  stderr: string;
  elapsedMs: number;
  failure?: AgentFailure;
}

export interface Agent {
  name: AgentOptions['agent'];
  model: string | null;
  timeoutMs: number;
  /** For the tests that the agent wrote: the allow-list and `envPass`, without the model's keys. */
  testEnv: NodeJS.ProcessEnv;
  redact(text: string): string;
  supports(mode: ExecutionMode): Promise<boolean>;
  run(task: AgentTask): Promise<AgentOutput>;
}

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

export function createAgent(options: AgentOptions): Agent {
  const {
    agent: name,
    timeoutMs = 1_200_000,
    agentArgs: userArgs = [],
    envPass = [],
    allowNetwork = false,
    env = process.env,
  } = options;
  const adapter = ADAPTERS[name];
  checkOptions(options);
  const ownModel = modelInArgs(options, adapter);
  const model = ownModel ?? options.model ?? adapter.defaultModel ?? null;
  const command = findCommand(options.agentCmd ?? adapter.command, env);

  const testEnv = pick(env, [...ALLOWED, ...envPass]);
  const passed = { ...testEnv, ...pick(env, [...adapter.keys, ...adapter.settings]) };
  const agentEnv = adapter.prepareEnv?.(passed) ?? passed;
  const hidden = adapter.keys.filter((key) => !envPass.includes(key));
  const redact = createRedactor(agentEnv, [...adapter.keys, ...envPass]);
  const textOf = (output: Buffer): string => {
    const text = redact(output.toString());
    return output.length < KEEP_BYTES ? text : `[earlier output dropped]\n${text.slice(CUT_MARGIN)}`;
  };

  async function ask(args: string[], input: string): Promise<string> {
    const probe = { cwd: tmpdir(), env: agentEnv, input, timeoutMs: PROBE_TIMEOUT_MS, keepBytes: KEEP_BYTES };
    return (await runSupervised(command, args, probe)).stdout.toString();
  }

  async function work(task: AgentTask): Promise<Omit<AgentOutput, 'elapsedMs'>> {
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
    const result = await runSupervised(command, args, {
      cwd,
      env: taskEnv,
      input,
      timeoutMs,
      keepBytes: KEEP_BYTES,
      signal,
    });
    const output = { stdout: textOf(result.stdout), stderr: textOf(result.stderr) };
    const failure: AgentFailure | undefined = result.timedOut
      ? { class: 'environment-timeout', message: `The agent timed out after ${timeoutMs} ms.` }
      : adapter.failure({ ...output, exit: result.exit, wroteManifest: existsSync(manifestPath) });
    return failure ? { ...output, failure: { ...failure, message: redact(failure.message) } } : output;
  }

  return {
    name,
    model,
    timeoutMs,
    testEnv,
    redact,
    supports: async (mode) =>
      mode !== 'agent-team' || ((await adapter.offersTeam?.(ask, agentEnv, model, userArgs)) ?? false),
    async run(task) {
      const started = performance.now();
      const run = await work(task).catch((error: unknown): Omit<AgentOutput, 'elapsedMs'> => {
        if (task.signal?.aborted || !(error instanceof LeafproofError)) throw error;
        return {
          stdout: '',
          stderr: '',
          failure: { class: 'environment-configuration', message: redact(error.message) },
        };
      });
      return { ...run, elapsedMs: Math.round(performance.now() - started) };
    },
  };
}
