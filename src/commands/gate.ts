import { type GateOptions, gate } from '../checks/gate/gate.js';
import { type Invocation, type OutputFlags, optionsOf } from './invocation.js';
import { printVerdict } from './print.js';

export async function gateCommand(invocation: Invocation<GateOptions & OutputFlags>): Promise<number> {
  return printVerdict(await gate(optionsOf(invocation)), invocation);
}
