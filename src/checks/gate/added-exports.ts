import type { Node, Statement } from '@babel/types';
import { parseSource } from '../../scope/interpreter/parse.js';

/** The smallest piece of a module that can be added by itself. */
interface Part {
  code: string;
  /** It only gives something a name, so adding it leaves the rest as it was. */
  declares: boolean;
}

const LAYOUT = new Set(['start', 'end', 'loc', 'range', 'extra']);
const DECLARATION = /Declaration$|^TSDeclareFunction$/;

function part(declares: boolean, ...pieces: unknown[]): Part {
  return { declares, code: JSON.stringify(pieces, (key, value) => (LAYOUT.has(key) ? undefined : value)) };
}

function dottedName(node: Node): string {
  if (node.type === 'MemberExpression') return `${dottedName(node.object)}.${dottedName(node.property)}`;
  return node.type === 'Identifier' ? node.name : '?';
}

function partsOf(node: Statement, old: string): Part[] {
  if (node.type === 'ImportDeclaration' && node.specifiers.length === 0) return [part(false, node)];
  if (node.type === 'ExportNamedDeclaration' && node.declaration)
    return [...partsOf(node.declaration, old), part(true, 'export', node.declaration)];
  if (node.type === 'ImportDeclaration' || node.type === 'ExportNamedDeclaration')
    return node.specifiers.map((specifier) => part(true, node.source, specifier));
  if (node.type !== 'ExpressionStatement' || node.expression.type !== 'AssignmentExpression')
    return [part(DECLARATION.test(node.type), node)];

  // In CommonJS, a second export of a name replaces the first.
  const isFresh = (name: string): boolean => !old.split(/[^\w$]+/).includes(name);
  const { left, right } = node.expression;
  if (dottedName(left) === 'module.exports' && right.type === 'ObjectExpression')
    return right.properties.map((each) => part('key' in each && isFresh(dottedName(each.key)), 'exports', each));
  const name = /^(?:module\.)?exports\.([\w$]+)$/.exec(dottedName(left))?.[1];
  return [part(name !== undefined && isFresh(name), node)];
}

/** Whether `now` is `old` with nothing but declarations, imports and exports added. Layout and comments do not count. */
export function onlyAddsExports(file: string, old: string, now: string): boolean {
  const read = (text: string): Part[] => parseSource(file, text).program.body.flatMap((node) => partsOf(node, old));
  const [before, after] = [read(old), read(now)];
  const [had, has] = [before, after].map((parts) => new Set(parts.map(({ code }) => code)));
  const effects = (parts: Part[]): string => parts.flatMap(({ declares, code }) => (declares ? [] : [code])).join();
  const kept = after.filter(({ declares, code }) => !declares || had?.has(code));
  return before.every(({ code }) => has?.has(code)) && effects(before) === effects(kept);
}
