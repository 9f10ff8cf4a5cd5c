import { type VerifyOptions, verify } from '../checks/verify.js';
import { type Invocation, type OutputFlags, optionsOf } from './invocation.js';
import { printVerdict } from './print.js';

export async function verifyCommand(invocation: Invocation<VerifyOptions & OutputFlags>): Promise<number> {
  return printVerdict(await verify(optionsOf(invocation)), invocation);
}
