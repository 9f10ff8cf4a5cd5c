// Playwright reports V8's position for a call in Babel's output, mapped back to the source.
import type { Node } from '@babel/types';
import type { Position } from '../../../model/evidence.js';
import { unwrap } from '../language/syntax.js';
import type { Site } from '../runtime/values.js';

export function startOf({ node, source }: Site): Position {
  const { line = 1, column = 0 } = node.loc?.start ?? {};
  return { file: source.file, line, column: column + 1 };
}

/** The position `skipped` characters after a node's end. */
function after({ node, source }: Site, skipped = ''): Position {
  const { line = 1, column = 0 } = node.loc?.end ?? {};
  const lines = skipped.split(/\r\n|\r|\n/);
  const width = lines.at(-1)?.length ?? 0;
  return { file: source.file, line: line + lines.length - 1, column: (lines.length > 1 ? 0 : column) + width + 1 };
}

const BEFORE_ARGUMENTS = /(?:[\s)]|\?\.|\/\*[\s\S]*?\*\/|\/\/.*)*/y;
const SPACE_BEFORE_COMMENT = /\s*(?=\/[*/])/y;

function textAfter({ node, source }: Site, pattern: RegExp): string | undefined {
  pattern.lastIndex = node.end ?? 0;
  return pattern.exec(source.text)?.[0];
}

/** Where Playwright says that this call registered its test. `isBefore165` selects the rule of older versions. */
export function reportedPosition(site: Site, isBefore165: boolean): Position {
  const { node, source, scope } = site;
  if (node.type !== 'CallExpression' && node.type !== 'OptionalCallExpression') return startOf(site);
  const at = (part: Node): Site => ({ node: part, source });
  const callee = unwrap(node.callee);
  const isCompiled = !source.packageFolder;
  if (node.optional && isCompiled && !source.isTypeScript) return after(at(callee));
  if (callee.type === 'Identifier') {
    const isCompiledImport = scope?.find(callee.name)?.imported !== undefined && !source.isEsm;

    if (!isCompiledImport) return startOf(at(callee));
    const space = textAfter(at(callee), SPACE_BEFORE_COMMENT);
    if (space !== undefined || isBefore165) return after(at(callee), space);
    return startOf(site);
  }
  if (node.optional && isCompiled) return startOf(site);
  if ((callee.type === 'MemberExpression' || callee.type === 'OptionalMemberExpression') && !callee.computed) {
    if (node.optional) return source.isTypeScript ? startOf(site) : after(at(callee));
    return startOf(at(callee.property));
  }
  // In a package, V8's own position stands: the parenthesis before the arguments.
  return after(at(callee), isCompiled ? '' : textAfter(at(callee), BEFORE_ARGUMENTS));
}
