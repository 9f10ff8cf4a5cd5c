import type { Statement } from '@babel/types';
import { parseSource } from '../../scope/interpreter/parse.js';
import { dottedName } from '../member-names.js';

/** The smallest piece of a module that can be added by itself. */
interface ModulePiece {
  code: string;
  /** It only gives something a name, so adding it leaves the rest as it was. */
  declares: boolean;
  /** The CommonJS export that it sets. Setting one again replaces it. */
  assigns?: string;
}

const LAYOUT = new Set(['start', 'end', 'loc', 'range', 'extra']);
const DECLARATION = /Declaration$|^TSDeclareFunction$/;

function piece(declares: boolean, ...syntax: unknown[]): ModulePiece {
  return { declares, code: JSON.stringify(syntax, (key, value) => (LAYOUT.has(key) ? undefined : value)) };
}

function piecesOf(node: Statement): ModulePiece[] {
  if (node.type === 'ImportDeclaration' && node.specifiers.length === 0) return [piece(false, node)];
  if (node.type === 'ExportNamedDeclaration' && node.declaration)
    return [...piecesOf(node.declaration), piece(true, 'export', node.declaration)];
  if (node.type === 'ImportDeclaration' || node.type === 'ExportNamedDeclaration')
    return node.specifiers.map((specifier) => piece(true, node.source, specifier));
  if (node.type !== 'ExpressionStatement' || node.expression.type !== 'AssignmentExpression')
    return [piece(DECLARATION.test(node.type), node)];

  const { left, right } = node.expression;
  if (dottedName(left) === 'module.exports' && right.type === 'ObjectExpression')
    return right.properties.map((each) =>
      'key' in each ? { ...piece(true, 'exports', each), assigns: dottedName(each.key) } : piece(false, each),
    );
  const assigns = /^(?:module\.)?exports\.([\w$]+)$/.exec(dottedName(left))?.[1];
  return [{ ...piece(assigns !== undefined, node), assigns }];
}

/** Whether `now` is `old` with nothing but declarations, imports and exports added. Layout and comments do not count. */
export function onlyAddsExports(file: string, old: string, now: string): boolean {
  const read = (text: string): ModulePiece[] => parseSource(file, text).program.body.flatMap(piecesOf);
  const [before, after] = [read(old), read(now)];
  const has = new Set(after.map(({ code }) => code));
  const assigned = new Set(before.flatMap(({ assigns }) => assigns ?? []));
  const effects = (pieces: ModulePiece[]): string =>
    pieces.flatMap(({ declares, assigns = '', code }) => (declares && !assigned.has(assigns) ? [] : [code])).join();
  return before.every(({ code }) => has.has(code)) && effects(before) === effects(after);
}
