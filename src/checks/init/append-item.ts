import type { ArrayExpression, ObjectExpression } from '@babel/types';
import { endOf, startOf } from './offsets.js';

export interface Edit {
  start: number;
  end: number;
  text: string;
}

const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;

function lineUpTo(text: string, offset: number): string {
  return text.slice(text.lastIndexOf('\n', offset) + 1, offset);
}

/** Adds a last item to an array or object, in the layout of those before it. */
export function appendItem(text: string, list: ArrayExpression | ObjectExpression, item: string): Edit {
  const last = (list.type === 'ArrayExpression' ? list.elements : list.properties).findLast((it) => it !== null);
  const [start, close] = [last ? endOf(last) : startOf(list) + 1, endOf(list) - 1];
  const gap = text.slice(start, close);
  const newline = /\r?\n/.exec(text)?.[0] ?? '\n';
  const endsLine = /\n\s*$/.test(gap);
  const insert = (offset: number, added: string): Edit => ({ start: offset, end: offset, text: added });
  if (!last) {
    if (!endsLine) return insert(start, list.type === 'ObjectExpression' && !gap ? ` ${item} ` : item);
    const indent = lineUpTo(text, close) + (/^(\t| {2,})/m.exec(text)?.[0] ?? '  ');
    return insert(start + gap.trimEnd().length, `${newline}${indent}${item},`);
  }
  // Only comments, closing parentheses and a comma can stand between the last item and the bracket.
  const code = gap.replace(COMMENT, (comment) => ' '.repeat(comment.length));
  const itemEnd = start + code.lastIndexOf(')') + 1;
  const indent = /^([ \t]*)\(*$/.exec(lineUpTo(text, startOf(last)))?.[1];
  if (indent === undefined) return insert(itemEnd, `, ${item}`);
  if (!endsLine) return insert(itemEnd, `,${newline}${indent}${item}`);
  const end = start + gap.trimEnd().length;
  const [kept, line] = [text.slice(itemEnd, end), `${newline}${indent}${item}`];
  return { start: itemEnd, end, text: code.includes(',') ? `${kept}${line},` : `,${kept}${line}` };
}
