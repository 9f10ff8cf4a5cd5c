import type { Node } from '@babel/types';
import { nameOf } from '../scope/interpreter/language/syntax.js';

/** The `b` of `a.b` or `a['b']`. */
export function memberName(node: Node): string | undefined {
  if (node.type !== 'MemberExpression' && node.type !== 'OptionalMemberExpression') return undefined;
  return !node.computed || node.property.type === 'StringLiteral' ? nameOf(node.property) : undefined;
}

/** Such as `module.exports.a`, with `?` for each part that only a run determines. */
export function dottedName(node: Node): string {
  if (node.type === 'Identifier') return node.name;
  return node.type === 'MemberExpression' ? `${dottedName(node.object)}.${memberName(node) ?? '?'}` : '?';
}
