import type { ArrayExpression, ObjectExpression } from '@babel/types';
import type MagicString from 'magic-string';
import { endOf, startOf } from './config-source.js';

const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;

function lineUpTo(text: string, offset: number): string {
  return text.slice(text.lastIndexOf('\n', offset) + 1, offset);
}

/** Adds a last item to an array or object, in the layout of those before it. */
export function appendItem(edited: MagicString, list: ArrayExpression | ObjectExpression, item: string): MagicString {
  const text = edited.original;
  const last = (list.type === 'ArrayExpression' ? list.elements : list.properties).findLast((it) => it !== null);
  const [start, close] = [last ? endOf(last) : startOf(list) + 1, endOf(list) - 1];
  const gap = text.slice(start, close);
  const newline = /\r?\n/.exec(text)?.[0] ?? '\n';
  const endsLine = /\n\s*$/.test(gap);
  if (!last) {
    if (!endsLine) return edited.appendLeft(start, list.type === 'ObjectExpression' && !gap ? ` ${item} ` : item);
    const indent = lineUpTo(text, close) + (/^(\t| {2,})/m.exec(text)?.[0] ?? '  ');
    return edited.appendLeft(start + gap.trimEnd().length, `${newline}${indent}${item},`);
  }
  // Only comments, closing parentheses and a comma can stand between the last item and the bracket.
  const code = gap.replace(COMMENT, (comment) => ' '.repeat(comment.length));
  const itemEnd = start + code.lastIndexOf(')') + 1;
  const indent = /^([ \t]*)\(*$/.exec(lineUpTo(text, startOf(last)))?.[1];
  if (indent === undefined) return edited.appendLeft(itemEnd, `, ${item}`);
  if (!endsLine) return edited.appendLeft(itemEnd, `,${newline}${indent}${item}`);
  const end = start + gap.trimEnd().length;
  const line = `${newline}${indent}${item}`;
  return code.includes(',')
    ? edited.appendLeft(end, `${line},`)
    : edited.appendLeft(itemEnd, ',').appendLeft(end, line);
}
