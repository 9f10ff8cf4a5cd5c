import { Lexer, type Token, Tokenizer } from 'marked';
import { CRITERION_ID, criterionId } from '../../model/criterion-id.js';

/** What a line is, where only the lines around it can tell. */
export type LineRole = 'prose' | 'code' | 'gherkin' | 'table-header' | { headingLevel: number };

/**
 * Finds no block that holds other blocks. A story's lists and quotes are read line by line, since people indent them
 * more freely than Markdown allows. marked would also take quadratic time on a long item, and overflow on deep quotes.
 */
class FlatTokenizer extends Tokenizer {
  override list = (): undefined => undefined;
  override blockquote = this.list;
  override html = this.list;
  override def = this.list;
}

function isGherkin(language: string, code: string): boolean {
  return (language ? /^(gherkin|feature|cucumber)\b/i : /^(given|scenario|feature)\b/i).test(language || code);
}

function rolesIn(token: Token): LineRole[] {
  const lines = token.raw.trimEnd().split('\n');
  if (token.type === 'table') return ['table-header'];
  if (token.type === 'code') {
    const hasSteps = isGherkin(token.lang ?? '', token.text);
    return lines.map((line) => (hasSteps && !/^([#@|]|```|~~~)/.test(line) ? 'gherkin' : 'code'));
  }
  if (token.type !== 'heading') return [];
  // Of the lines above an underline, people mean only the last.
  return lines.map((_, index) => (index === lines.length - 2 ? { headingLevel: token.depth } : 'prose'));
}

function lineRoles(lines: string[]): LineRole[] {
  const roles: LineRole[] = lines.map(() => 'prose');
  const unindented = lines.map((line) => line.trim()).join('\n');
  let first = 0;
  for (const token of new Lexer({ gfm: true, tokenizer: new FlatTokenizer() }).blockTokens(unindented)) {
    for (const [offset, role] of rolesIn(token).entries()) roles[first + offset] = role;
    first += token.raw.split('\n').length - 1;
  }
  return roles;
}

export interface StoryLine {
  number: number;
  indent: number;
  /** A label is a line that is bold throughout, or ends in a colon. */
  form: 'heading' | 'label' | 'item' | 'row' | 'text' | 'blank';
  /** A heading's level. */
  level: number;
  /** The criterion id that it starts with, or ends with in brackets. */
  id?: string;
  /** Without the list marker, checkbox, emphasis and id. */
  text: string;
}

// Matching a comment that is never closed spares each later `<!--` its own search to the end.
const NOT_PROSE = /^---\n[\s\S]*?\n---(?=\n)|<!--[\s\S]*?(?:-->|$)/g;
const ITEM = /^(?:[-*+•]|\(?\d+[.)])\s+(?:\[[ xX]?\]\s*)?|^\[[ xX]\]\s+/;

function plain(text: string): string {
  return text
    .replace(/\*\*|__|`/g, '')
    .replace(/^[*_]([^*_]+)[*_]/, '$1')
    .replace(/\s+/g, ' ')
    .trim();
}

const LEADING_ID = new RegExp(String.raw`^[^\p{L}\d]*(?:\d+[.)] )?${CRITERION_ID}[\])]?[\s:.)\u2013\u2014-]*`, 'iu');
const TRAILING_ID = new RegExp(String.raw` ?[[(]${CRITERION_ID}[\])]\.?$`, 'iu');
const LEADING_PRIORITY = /^(?:[[(]?P[0-3][\])]?[\s:\u2013\u2014-]+)?/;

function withId(line: StoryLine): StoryLine {
  const rest = line.text.replace(LEADING_PRIORITY, '');
  const mayEndWithId = line.form === 'heading' || (line.form === 'item' && line.indent === 0);
  const [written, number] = LEADING_ID.exec(rest) ?? (mayEndWithId ? TRAILING_ID.exec(line.text) : null) ?? [];
  return written && number ? { ...line, id: criterionId(number), text: line.text.replace(written, '') } : line;
}

function classify(raw: string, role: LineRole): Omit<StoryLine, 'number'> {
  const body = raw.trim().replace(/^(>\s*)+/, '');
  const line = { indent: raw.replaceAll('\t', '    ').search(/\S|$/), level: 0 };
  if (role === 'table-header' || /^[-=*_|:\s]*$/.test(body)) return { ...line, form: 'blank', text: '' };
  const hashes = /^#{1,6}(?!#)/.exec(body)?.[0].length;
  if (hashes) return { ...line, form: 'heading', level: hashes, text: plain(body.replace(/^#+|\s#+$/g, '')) };
  if (ITEM.test(body)) return { ...line, form: 'item', text: plain(body.replace(ITEM, '')) };
  if (body.startsWith('|'))
    return { ...line, form: 'row', text: body.split('|').map(plain).filter(Boolean).join(' — ') };
  if (line.indent === 0 && typeof role === 'object')
    return { ...line, form: 'heading', level: role.headingLevel, text: plain(body) };
  const isLabel = /^(\*\*|__)[^*_]+\1:?$|^[^.:]{1,60}:$/.test(body);
  return { ...line, form: isLabel ? 'label' : 'text', text: plain(body) };
}

/** A story's prose, line by line. Front matter, comments and code are left out, but not fenced Gherkin. */
export function storyLines(markdown: string): StoryLine[] {
  const keepingLines = (skipped: string): string =>
    /^---|-->$/.test(skipped) ? skipped.replace(/[^\n]/g, '') : skipped;
  const raw = markdown.replace(/\r\n?/g, '\n').replace(NOT_PROSE, keepingLines).split('\n');
  return lineRoles(raw).flatMap((role, index) => {
    if (role === 'code') return [];
    const text = raw[index] ?? '';
    return withId({ number: index + 1, ...classify(role === 'gherkin' ? text.trim() : text, role) });
  });
}
