import { once } from 'node:events';
import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { describeMutation } from '../checks/edits/strength.js';
import { automate, previewPrompt } from '../driver/automate/automate.js';
import type { AutomateOptions } from '../driver/automate/options.js';
import type { Invocation } from './invocation.js';
import { printJson, printLog } from './print.js';

type AutomateFlags = Omit<AutomateOptions, 'agent'> & {
  agent: AutomateOptions['agent'] | 'none';
  target?: string[];
  agentArg?: string[];
};

const IDLE_STDIN_MS = 1_500;

/** A caller that gave a story, target or checkpoint may have left stdin open with nothing to say. */
async function requestFromStdin(isOptional: boolean, signal: AbortSignal): Promise<string> {
  const { stdin } = process;
  if (stdin.isTTY) return '';
  const isIdle =
    isOptional &&
    (await Promise.race([once(stdin, 'readable').then(() => false), setTimeout(IDLE_STDIN_MS, true, { ref: false })]));
  if (!isIdle) return text(addAbortSignal(signal, stdin));
  stdin.destroy();
  return '';
}

export async function automateCommand({
  flags,
  operands: [given],
  signal,
}: Invocation<AutomateFlags>): Promise<number> {
  const { agent, target: targets, agentArg: agentArgs, ...rest } = flags;
  const hasSubject = Boolean(rest.story || targets || rest.checkpoint) && rest.operation !== 'edit';
  const request = given === undefined || given === '-' ? await requestFromStdin(hasSubject && !given, signal) : given;
  const options = { ...rest, request, targets, agentArgs, signal, log: printLog };
  if (agent === 'none') {
    process.stdout.write(`${await previewPrompt(options)}\n`);
    return 0;
  }
  const result = await automate({ ...options, agent });
  for (const line of [...describeMutation(result.mutants), ...result.remainingFailures]) printLog(line);
  printLog(`${result.executionStatus}: ${result.validationReportPath ?? result.summaryPath}`);
  printJson(result);
  return result.remainingFailures.length > 0 ? 1 : 0;
}
