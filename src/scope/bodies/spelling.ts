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
  const own = ['name', 'value', 'operator', 'pattern', 'flags'].map((field) => fields[field]);
  const sizes = ['arguments', 'elements', 'properties', 'body'].map(
    (field) => (fields[field] as Node[] | undefined)?.length,
  );
  const parts = [
    ...own.filter((part) => typeof part !== 'object'),
    key && !fields.computed ? nameOf(key as Node) : undefined,
  ];
  return [node.type, ...parts, ...(isTransparent(node) ? [] : sizes)].filter((part) => part !== undefined).join(' ');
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
      node.type === 'BlockStatement' ? { ...node, body: node.body.filter((each) => !isOmitted(each)) } : node;
    if (!isTransparent(kept)) tokens.push(tokenOf(kept));
    return node.type !== 'TemplateLiteral' || node.expressions.length > 0;
  });
  return tokens.join('\n');
}

const spellings = new WeakMap<Node, string>();

/** A hash of the spelling, for code that many tests or passes of a loop reach. */
export function spellOnce(node: Node): string {
  const hash = spellings.get(node) ?? hashText(spell(node));
  spellings.set(node, hash);
  return hash;
}
