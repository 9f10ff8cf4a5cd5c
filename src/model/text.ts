import { stripVTControlCharacters } from 'node:util';

const INVISIBLE = /(?!\t)[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Users' text as one line that neither a terminal nor a CI runner will act on. */
export function inertLine(text: string): string {
  return (
    text
      .replace(INVISIBLE, escapeCharacter)
      // GitHub's runner obeys `::name::` after any indent, and `##[name]`, like Azure's `##vso[name]`, anywhere.
      .replace(/^(\s*)::/, '$1\\::')
      .replace(/(##\w*)\[/g, '$1\\[')
  );
}

/** An error's text as inert lines, without the colours that Playwright puts in it. */
export function inertLines(text: string): string[] {
  return stripVTControlCharacters(text).trimEnd().split(/\r?\n/).map(inertLine);
}

function escapeCharacter(character: string): string {
  if (character === '\n') return '\\n';
  if (character === '\r') return '\\r';
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** JSON that parses to the same value, but holds no `##[command]` for a CI runner and no tag for a page. */
export function inertJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(/#(?=\w*\[)|<(?=[/!])/g, escapeCharacter);
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** A pattern that matches exactly `text`. */
export function escapeRegExp(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}

export function formatNumber(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** `a, b and 3 more`. `total` counts names that were too many to pass. */
export function firstFew(names: string[], limit: number, total = names.length): string {
  return `${names.slice(0, limit).join(', ')}${total > limit ? ` and ${total - limit} more` : ''}`;
}

export function navigationNote({ status, path }: { status: number; path: string }): string {
  return `Last navigation: ${path} answered ${status}`;
}
