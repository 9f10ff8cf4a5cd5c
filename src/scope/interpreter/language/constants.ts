import type { Literal, Node, TemplateLiteral } from '@babel/types';
import { checkBigInt, onHost } from '../runtime/operators.js';
import type { DryRun } from '../runtime/run.js';
import { Pattern, type Value } from '../runtime/values.js';

type Constant = Exclude<Literal, TemplateLiteral>;

const CONSTANTS = new Set(['String', 'Numeric', 'Boolean', 'Null', 'BigInt', 'RegExp'].map((kind) => `${kind}Literal`));

export const isConstantNode = (node: Node): node is Constant => CONSTANTS.has(node.type);

export function constantOf(run: DryRun, node: Constant): Value {
  if (node.type === 'NullLiteral') return null;
  if (node.type === 'BigIntLiteral') return checkBigInt(run, BigInt(node.value));
  if (node.type === 'RegExpLiteral') return new Pattern(onHost(run, () => new RegExp(node.pattern, node.flags)));
  return node.value;
}
