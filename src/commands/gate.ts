import { type GateOptions, gate } from '../checks/gate/gate.js';
import { type Invocation, optionsOf } from './invocation.js';
import { printVerdict } from './print.js';

export async function gateCommand(invocation: Invocation): Promise<number> {
  const options: Partial<GateOptions> = optionsOf(invocation);
  return printVerdict(await gate({ ...options, base: options.base ?? '' }), invocation);
}
