import { type RedOptions, red } from '../checks/red.js';
import { type Invocation, type OutputFlags, optionsOf } from './invocation.js';
import { printVerdict } from './print.js';

export async function redCommand(invocation: Invocation<RedOptions & OutputFlags>): Promise<number> {
  return printVerdict(await red({ ...optionsOf(invocation), output: process.stderr }), invocation);
}
