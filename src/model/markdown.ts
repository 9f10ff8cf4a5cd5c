import { inertLine, shorten } from './text.js';

const MAX_LINE_LENGTH = 500;

const QUOTED_OR_WORD = /`([^`]+)`(?=[.,;:]?(?:\s|$))|\S+?(?=[.,;:]?(?:\s|$))/g;
const PLAIN_WORD = /^[("']?(?:[\p{L}\p{N}',…-]*|\d+\/\d+)[.,;:)"']*$/u;

function fenceFor(text: string, shortest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), shortest));
}

/** Users' text goes in code, where no @mention, #reference or address is linked. Backslashes would not stop those. */
export function code(text: string): string {
  const line = inertLine(shorten(text, MAX_LINE_LENGTH)) || ' ';
  const fence = fenceFor(line, 1);
  const padding = fence.length > 1 ? ' ' : '';
  return `${fence}${padding}${line}${padding}${fence}`;
}

/** A sentence of ours that may quote users' text: each word that is not plainly a word goes in code. */
export function prose(text: string): string {
  return inertLine(text).replace(QUOTED_OR_WORD, (word, quoted?: string) =>
    PLAIN_WORD.test(word) ? word : code(quoted ?? word),
  );
}

/** The fence is longer than any run of backticks in the text, so the text cannot close it. */
export function fenced(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}text\n${text}\n${fence}`;
}

/** The lines must be inert already. */
export function codeBlock(lines: string[]): string[] {
  if (lines.length === 0) return [];
  return fenced(lines.map((line) => shorten(line, MAX_LINE_LENGTH)).join('\n')).split('\n');
}

/** A pipe ends a cell even in code, unless an odd number of backslashes comes before it. */
export function tableRow(cells: string[]): string {
  return `| ${cells.map((cell) => cell.replace(/(\\*)\|/g, '$1$1\\|')).join(' | ')} |`;
}
