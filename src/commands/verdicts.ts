// The commands that only print a check's verdict. Each loads its own check and no other.
import type { GateOptions } from '../checks/gate/gate.js';
import type { MutateOptions } from '../checks/mutate/mutate.js';
import type { RedOptions } from '../checks/red.js';
import type { DiffOptions } from '../checks/review.js';
import type { RunOptions } from '../checks/run.js';
import type { VerifyOptions } from '../checks/verify.js';
import { logProgressOn } from '../output/screen.js';
import { type Invocation, type OutputFlags, optionsOf } from './invocation.js';
import { printVerdict } from './print.js';

export async function verifyCommand(invocation: Invocation<VerifyOptions & OutputFlags>): Promise<number> {
  const { verify } = await import('../checks/verify.js');
  return printVerdict(await verify(optionsOf(invocation)), invocation);
}

export async function runCommand(invocation: Invocation<RunOptions & OutputFlags>): Promise<number> {
  const { run } = await import('../checks/run.js');
  // Any other format is for a program, which needs stdout to hold nothing else.
  const output = invocation.flags.format === 'terminal' ? process.stdout : process.stderr;
  const verdict = await run({ ...optionsOf(invocation), playwrightArgs: invocation.passedOn, output });
  output.write('\n');
  return printVerdict(verdict, invocation);
}

export async function redCommand(invocation: Invocation<RedOptions & OutputFlags>): Promise<number> {
  const { red } = await import('../checks/red.js');
  return printVerdict(await red({ ...optionsOf(invocation), output: process.stderr }), invocation);
}

export async function diffCommand(invocation: Invocation<DiffOptions & OutputFlags>): Promise<number> {
  const { diff } = await import('../checks/review.js');
  return printVerdict(await diff(optionsOf(invocation)), invocation);
}

export async function gateCommand(invocation: Invocation<GateOptions & OutputFlags>): Promise<number> {
  const { gate } = await import('../checks/gate/gate.js');
  return printVerdict(await gate(optionsOf(invocation)), invocation);
}

export async function mutateCommand(
  invocation: Invocation<MutateOptions & OutputFlags & { target?: string[] }>,
): Promise<number> {
  const { mutate } = await import('../checks/mutate/mutate.js');
  const onProgress = logProgressOn(process.stderr) ?? invocation.progress.update;
  return printVerdict(
    await mutate({ ...optionsOf(invocation), targets: invocation.flags.target, onProgress }),
    invocation,
  );
}
