import { findProgram } from '../../host/process/programs.js';
import { refuse } from '../messages.js';
import type { Adapter } from './adapter.js';

export interface AgentOptions {
  agent: 'codex' | 'claude' | 'agy' | 'custom';
  model?: string;
  /** For each run. The default is 20 minutes. */
  timeoutMs?: number;
  agentCmd?: string;
  agentArgs?: string[];
  envPass?: string[];
  allowNetwork?: boolean;
  env?: NodeJS.ProcessEnv;
}

/** Past this, a timer fires at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export function checkOptions({ agent, allowNetwork, timeoutMs, envPass = [] }: AgentOptions): void {
  if (!['codex', 'claude', 'agy', 'custom'].includes(agent)) refuse('--agent takes codex, claude, agy or custom.');
  if (allowNetwork && agent !== 'codex') refuse('--allow-network is only for --agent codex.');
  if (timeoutMs !== undefined && !(Number.isInteger(timeoutMs) && timeoutMs > 0 && timeoutMs <= MAX_TIMEOUT_MS))
    refuse(`--timeout-ms takes a whole number from 1 to ${MAX_TIMEOUT_MS}.`);
  // The text is not repeated: it may be NAME=secret.
  if (envPass.some((name) => !/^[A-Za-z_]\w*$/.test(name)))
    refuse('--env-pass takes the name of a variable, without its value.');
}

/** The model that the agent's own arguments name. */
export function modelInArgs({ model, agentArgs = [] }: AgentOptions, { modelFlags }: Adapter): string | undefined {
  const named = agentArgs.flatMap((arg, index) => {
    const next = agentArgs[index + 1] ?? '';
    if (modelFlags.includes(arg)) return next;
    const flag = modelFlags.find((name) => arg.startsWith(name.length === 2 ? name : `${name}=`));
    if (flag) return arg.slice(flag.length).replace(/^=/, '');
    const setting = arg === '-c' || arg === '--config' ? next : (/^(?:-c=?|--config=)(.*)/.exec(arg)?.[1] ?? '');
    return /^model\s*=\s*["']?([^"']*)/.exec(setting)?.[1] ?? [];
  });
  const all = model === undefined ? named : [model, ...named];
  if (all.length > 1) refuse('The model is given twice. Name it once, with --model.');
  if (all.some((name) => !/^[^\s-]/.test(name))) refuse('--model takes the name of a model.');
  return named[0];
}

/** An absolute path, since the agent runs in another folder. */
export function findCommand(command: string | undefined, env: NodeJS.ProcessEnv): string {
  if (!command) refuse('--agent custom needs --agent-cmd.');
  return (
    findProgram(command, env) ??
    refuse(
      `The agent command "${command}" was not found, or is not executable. Name one program with --agent-cmd, and its arguments with --agent-arg.`,
    )
  );
}
