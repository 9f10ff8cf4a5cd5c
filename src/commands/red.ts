import { red } from '../checks/red/red.js';
import { type Invocation, optionsOf } from './invocation.js';
import { printVerdict } from './print.js';

export async function redCommand(invocation: Invocation): Promise<number> {
  return printVerdict(await red({ ...optionsOf(invocation), output: process.stderr }), invocation);
}
