import { diff } from '../checks/diff.js';
import { type Invocation, optionsOf } from './invocation.js';
import { printVerdict } from './print.js';

export async function diffCommand(invocation: Invocation): Promise<number> {
  return printVerdict(await diff({ ...optionsOf(invocation), since: invocation.flags.since ?? '' }), invocation);
}
