import type { Statement } from '@babel/types';
import { parseSource } from '../../scope/interpreter/parse.js';
import { dottedName } from '../member-names.js';

/** The smallest piece of a module that can be added by itself. */
interface Part {
  code: string;
  /** It only gives something a name, so adding it leaves the rest as it was. */
  declares: boolean;
  /** The CommonJS export that it sets. Setting one again replaces it. */
  assigns?: string;
}

const LAYOUT = new Set(['start', 'end', 'loc', 'range', 'extra']);
const DECLARATION = /Declaration$|^TSDeclareFunction$/;

function part(declares: boolean, ...pieces: unknown[]): Part {
  return { declares, code: JSON.stringify(pieces, (key, value) => (LAYOUT.has(key) ? undefined : value)) };
}

function partsOf(node: Statement): Part[] {
  if (node.type === 'ImportDeclaration' && node.specifiers.length === 0) return [part(false, node)];
  if (node.type === 'ExportNamedDeclaration' && node.declaration)
    return [...partsOf(node.declaration), part(true, 'export', node.declaration)];
  if (node.type === 'ImportDeclaration' || node.type === 'ExportNamedDeclaration')
    return node.specifiers.map((specifier) => part(true, node.source, specifier));
  if (node.type !== 'ExpressionStatement' || node.expression.type !== 'AssignmentExpression')
    return [part(DECLARATION.test(node.type), node)];

  const { left, right } = node.expression;
  if (dottedName(left) === 'module.exports' && right.type === 'ObjectExpression')
    return right.properties.map((each) =>
      'key' in each ? { ...part(true, 'exports', each), assigns: dottedName(each.key) } : part(false, each),
    );
  const assigns = /^(?:module\.)?exports\.([\w$]+)$/.exec(dottedName(left))?.[1];
  return [{ ...part(assigns !== undefined, node), assigns }];
}

/** Whether `now` is `old` with nothing but declarations, imports and exports added. Layout and comments do not count. */
export function onlyAddsExports(file: string, old: string, now: string): boolean {
  const read = (text: string): Part[] => parseSource(file, text).program.body.flatMap(partsOf);
  const [before, after] = [read(old), read(now)];
  const has = new Set(after.map(({ code }) => code));
  const assigned = new Set(before.flatMap(({ assigns }) => assigns ?? []));
  const effects = (parts: Part[]): string =>
    parts.flatMap(({ declares, assigns = '', code }) => (declares && !assigned.has(assigns) ? [] : [code])).join();
  return before.every(({ code }) => has.has(code)) && effects(before) === effects(after);
}
