import { verify } from '../checks/verify.js';
import { type Invocation, optionsOf } from './invocation.js';
import { printVerdict } from './print.js';

export async function verifyCommand(invocation: Invocation): Promise<number> {
  return printVerdict(await verify(optionsOf(invocation)), invocation);
}
