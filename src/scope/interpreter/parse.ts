import { type ParserPlugin, parse } from '@babel/parser';
import type { File } from '@babel/types';
import { walk } from './language/syntax.js';
import { LIMITS } from './runtime/limits.js';

function pluginsFor(file: string): ParserPlugin[] {
  const plugins: ParserPlugin[] = [
    ['decorators', { allowCallParenthesized: true }],
    'decoratorAutoAccessors',
    'deprecatedImportAssert',
    'explicitResourceManagement',
  ];
  if (/\.[cm]?tsx?$/.test(file)) plugins.push('typescript');
  // In plain TypeScript `<T>value` is a cast, not JSX.
  if (!/\.[cm]?ts$/.test(file)) plugins.push('jsx');
  return plugins;
}

/** Mistakes of scope or strictness that depend on how a file is loaded, and leave its syntax tree whole. */
const TOLERATED = /^(Strict|UnsupportedParameterDecorator|ModuleExportUndefined|UnexpectedReservedWord)/;

/**
 * Parses JavaScript or TypeScript as the file's extension says, without attaching comments.
 * Keep any BOM in `text`: Playwright counts it as a column. Throws Babel's SyntaxError, which has a `loc`.
 */
export function parseSource(file: string, text: string): File {
  const ast = parse(text, {
    sourceType: 'module',
    plugins: pluginsFor(file),
    attachComment: false,
    errorRecovery: true,
    allowReturnOutsideFunction: true,
    allowUndeclaredExports: true,
  });
  const error = ast.errors?.find(({ reasonCode }) => !TOLERATED.test(reasonCode));
  if (error) throw error;
  return ast;
}

/**
 * For analysers that recurse over a whole file. Undefined if it does not parse, or is too long or too deep for them.
 */
export function parseWithinLimits(file: string, text: string): File | undefined {
  if (text.length > LIMITS.scriptLength) return undefined;
  let ast: File;
  try {
    ast = parseSource(file, text);
  } catch {
    return undefined;
  }
  let deepest = 0;
  walk(ast.program, (_, depth) => {
    deepest = Math.max(deepest, depth);
    return true;
  });
  return deepest > LIMITS.syntaxDepth ? undefined : ast;
}
