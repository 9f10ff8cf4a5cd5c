import type { File, Node } from '@babel/types';
import { messageOf } from '../../model/errors.js';
import { walk } from '../../scope/interpreter/language/syntax.js';
import { parseSource } from '../../scope/interpreter/parse.js';
import { appendItem, type Edit } from './append-item.js';
import { ConfigSource, Unsafe } from './config-source.js';
import { endOf, startOf } from './offsets.js';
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

function editsFor(file: string, text: string, ast: File): Edit[] {
  const source = new ConfigSource(ast.program);
  const quote = quoteOf(ast, text);
  const quoted = (word: string): string => `${quote}${word}${quote}`;
  const edits = reporterSites(source).flatMap(({ node, typing, lacksKey }): Edit[] => {
    // Without a type from its context, TypeScript takes a tuple for an array, which `reporter` does not accept.
    const tuple = (name: string): string => `[${name}]${typing === 'inferred' && /ts$/.test(file) ? ' as const' : ''}`;
    const own = tuple(quoted(REPORTER));
    const withDefault = `[${tuple(`process.env.CI ? ${quoted('dot')} : ${quoted('list')}`)}, ${own}]`;
    const [start, end] = [startOf(node), endOf(node)];
    if (lacksKey && node.type === 'ObjectExpression') return [appendItem(text, node, `reporter: ${withDefault}`)];
    if (isUndefined(node)) return [{ start, end, text: withDefault }];
    if (!/^(ArrayExpression|StringLiteral|TemplateLiteral)$/.test(node.type))
      throw new Unsafe('the reporters are imported or computed', node);
    if (namesReporter(node)) return [];
    if (node.type === 'ArrayExpression') return [appendItem(text, node, own)];
    // A variable that holds a string may be declared or cast as one.
    if (!isKeyValue(ast, node)) throw new Unsafe("the reporter's name is held in a variable or cast", node);
    return [{ start, end, text: `[${tuple(text.slice(start, end))}, ${own}]` }];
  });
  if (edits.length > 0) source.requireSoleUse();
  return edits;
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
    const lastFirst = editsFor(file, text, ast).sort((a, b) => b.start - a.start);
    return { text: lastFirst.reduce((it, edit) => it.slice(0, edit.start) + edit.text + it.slice(edit.end), text) };
  } catch (error) {
    if (!ast) return { reason: `it does not parse: ${messageOf(error)}` };
    if (!(error instanceof Unsafe)) throw error;
    // The user has followed an earlier answer, and added it by hand.
    return namesReporter(ast.program) ? { text } : { reason: error.message };
  }
}
