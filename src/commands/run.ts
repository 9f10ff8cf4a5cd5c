import { type RunOptions, run } from '../checks/run.js';
import { type Invocation, type OutputFlags, optionsOf } from './invocation.js';
import { printVerdict } from './print.js';

export async function runCommand(invocation: Invocation<RunOptions & OutputFlags>): Promise<number> {
  // Any other format is for a program, which needs stdout to hold nothing else.
  const output = invocation.flags.format === 'terminal' ? process.stdout : process.stderr;
  const verdict = await run({ ...optionsOf(invocation), playwrightArgs: invocation.passedOn, output });
  output.write('\n');
  return printVerdict(verdict, invocation);
}
