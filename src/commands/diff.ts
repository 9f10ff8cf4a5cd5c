import { type DiffOptions, diff } from '../checks/review.js';
import { type Invocation, type OutputFlags, optionsOf } from './invocation.js';
import { printVerdict } from './print.js';

export async function diffCommand(invocation: Invocation<DiffOptions & OutputFlags>): Promise<number> {
  return printVerdict(await diff(optionsOf(invocation)), invocation);
}
