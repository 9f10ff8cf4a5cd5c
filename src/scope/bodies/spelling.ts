import type { Node } from '@babel/types';
import { nameOf, unwrap, walk } from '../interpreter/language/syntax.js';
import type { Source } from '../interpreter/modules/sources.js';
import { hashText } from '../sources.js';

export const textOf = ({ start, end }: Node, { text }: Source): string => text.slice(start ?? 0, end ?? 0);

function tokenOf(node: Node): string {
  if (node.type === 'TemplateLiteral' && node.expressions.length === 0)
    return `StringLiteral ${node.quasis[0]?.value.cooked}`;
  if (node.type === 'TemplateElement') return `\`${node.value.cooked}`;
  const fields = node as unknown as Record<string, unknown>;
  const key = node.type.endsWith('Expression') ? fields.property : fields.key;
  const { name, value, operator, pattern, flags, properties, elements, body } = fields;
  let token: string = node.type;
  for (const part of [name, value, operator, pattern, flags])
    if (part !== undefined && typeof part !== 'object') token += ` ${part}`;
  if (key && !fields.computed) token += ` ${nameOf(key as Node)}`;
  const list = fields.arguments ?? elements ?? properties ?? body;
  return Array.isArray(list) ? `${token} ${list.length}` : token;
}

/** Formatters add and remove these. */
function isTransparent(node: Node): boolean {
  return (
    unwrap(node) !== node || node.type === 'EmptyStatement' || (node.type === 'BlockStatement' && node.body.length < 2)
  );
}

/** Equal for code that differs only in formatting, comments, quotes, types and the statements in `omitted`. */
export function spell(root: Node, omitted?: ReadonlySet<Node>): string {
  const tokens: string[] = [];
  const isOmitted = (node: Node): boolean => node.type === 'ExpressionStatement' && !!omitted?.has(node.expression);
  walk(root, (node) => {
    if (isOmitted(node)) return false;
    const kept =
      omitted && node.type === 'BlockStatement'
        ? { ...node, body: node.body.filter((each) => !isOmitted(each)) }
        : node;
    if (!isTransparent(kept)) tokens.push(tokenOf(kept));
    return node.type !== 'TemplateLiteral' || node.expressions.length > 0;
  });
  return tokens.join('\n');
}

const spellings = new WeakMap<Node, string>();

/** A hash of the spelling, for code that many tests or passes of a loop reach. */
export function spellOnce(node: Node): string {
  if (node.type === 'Identifier' || node.type === 'NumericLiteral') return tokenOf(node);
  const hash = spellings.get(node) ?? hashText(spell(node));
  spellings.set(node, hash);
  return hash;
}
