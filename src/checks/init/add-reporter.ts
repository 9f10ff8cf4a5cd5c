import type { File, Node } from '@babel/types';
import MagicString from 'magic-string';
import { messageOf } from '../../model/errors.js';
import { walk } from '../../scope/interpreter/language/syntax.js';
import { parseSource } from '../../scope/interpreter/parse.js';
import { appendItem } from './append-item.js';
import { ConfigSource, endOf, startOf, Unsafe } from './config-source.js';
import { isUndefined, reporterSites } from './reporter-sites.js';

const REPORTER = 'leafproof/reporter';

function stringsIn(root: Node): { value: string; start: number }[] {
  const found: { value: string; start: number }[] = [];
  walk(root, (node) => {
    if (node.type === 'StringLiteral') found.push({ value: node.value, start: startOf(node) });
    if (node.type === 'TemplateElement') found.push({ value: node.value.raw, start: startOf(node) });
    return node.type !== 'ImportDeclaration';
  });
  return found;
}

function namesReporter(node: Node): boolean {
  return stringsIn(node).some(({ value }) => value === REPORTER);
}

/** The quote that most of the file's strings use. */
function quoteOf({ program }: File, text: string): string {
  const imported = program.body.flatMap((it) => (it.type === 'ImportDeclaration' ? [it.source] : []));
  const quotes = [program, ...imported].flatMap(stringsIn).map(({ start }) => text[start]);
  return quotes.filter((it) => it === '"').length > quotes.filter((it) => it === "'").length ? '"' : "'";
}

function withReporter(file: string, text: string, ast: File): string {
  const edited = new MagicString(text);
  const source = new ConfigSource(ast.program);
  const quote = quoteOf(ast, text);
  const quoted = (word: string): string => `${quote}${word}${quote}`;
  for (const { node, typing, lacksKey } of reporterSites(source)) {
    // Without a type from its context, TypeScript takes a tuple for an array, which `reporter` does not accept.
    const tuple = (name: string): string => `[${name}]${typing === 'inferred' && /ts$/.test(file) ? ' as const' : ''}`;
    const own = tuple(quoted(REPORTER));
    const withDefault = `[${tuple(`process.env.CI ? ${quoted('dot')} : ${quoted('list')}`)}, ${own}]`;
    const [start, end] = [startOf(node), endOf(node)];
    if (lacksKey && node.type === 'ObjectExpression') appendItem(edited, node, `reporter: ${withDefault}`);
    else if (isUndefined(node)) edited.update(start, end, withDefault);
    else if (!/^(ArrayExpression|StringLiteral|TemplateLiteral)$/.test(node.type))
      throw new Unsafe('the reporters are imported or computed', node);
    else if (namesReporter(node)) continue;
    else if (node.type === 'ArrayExpression') appendItem(edited, node, own);
    else if (isKeyValue(ast, node)) edited.update(start, end, `[${tuple(text.slice(start, end))}, ${own}]`);
    // A variable that holds a string may be declared or cast as one.
    else throw new Unsafe("the reporter's name is held in a variable or cast", node);
  }
  if (edited.hasChanged()) source.requireSoleUse();
  return edited.toString();
}

function isKeyValue({ program }: File, target: Node): boolean {
  const holds = (node: Node): boolean =>
    node === target || (node.type === 'ConditionalExpression' && (holds(node.consequent) || holds(node.alternate)));
  let found = false;
  walk(program, (node) => {
    found ||= node.type === 'ObjectProperty' && holds(node.value);
    return !found;
  });
  return found;
}

/** The config's text with the reporter in it (the same text if it has it), or why that cannot be done safely. */
export function addReporter(file: string, text: string): { text: string } | { reason: string } {
  let ast: File | undefined;
  try {
    ast = parseSource(file, text);
    return { text: withReporter(file, text, ast) };
  } catch (error) {
    if (!ast) return { reason: `it does not parse: ${messageOf(error)}` };
    if (!(error instanceof Unsafe)) throw error;
    // The user has followed an earlier answer, and added it by hand.
    return namesReporter(ast.program) ? { text } : { reason: error.message };
  }
}
