import type { Node } from '@babel/types';
import { walk } from '../scope/interpreter/language/syntax.js';
import { parseWithinLimits } from '../scope/interpreter/parse.js';

const TEST_PACKAGE = /^@?playwright\/test$/;
const TEST_NAME = /^(test|expect)$/;

/** The module that a node imports, re-exports or requires. */
function moduleOf(node: Node | null | undefined): string | undefined {
  if (node && 'source' in node && node.source?.type === 'StringLiteral') return node.source.value;
  if (node?.type !== 'CallExpression' || node.callee.type !== 'Identifier' || node.callee.name !== 'require') return;
  const [specifier] = node.arguments;
  return specifier?.type === 'StringLiteral' ? specifier.value : undefined;
}

/** The names that a node takes from another module. */
function importedNames(node: Node): Node[] {
  if (node.type === 'ImportSpecifier') return [node.imported];
  if (node.type !== 'VariableDeclarator' || node.id.type !== 'ObjectPattern' || !moduleOf(node.init)) return [];
  return node.id.properties.flatMap((property) => (property.type === 'ObjectProperty' ? [property.key] : []));
}

/** Whether a module imports Playwright Test, or a `test` or an `expect` from anywhere. */
export function importsTestApi(file: string, text: string): boolean {
  const ast = /test|expect/.test(text) ? parseWithinLimits(file, text) : undefined;
  if (!ast) return false;
  let found = false;
  walk(ast.program, (node) => {
    found ||=
      TEST_PACKAGE.test(moduleOf(node) ?? '') ||
      importedNames(node).some((name) => name.type === 'Identifier' && TEST_NAME.test(name.name));
    return !found;
  });
  return found;
}
