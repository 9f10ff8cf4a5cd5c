import { Lexer, type Token, Tokenizer } from 'marked';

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

export function lineRoles(lines: string[]): LineRole[] {
  const roles: LineRole[] = lines.map(() => 'prose');
  const unindented = lines.map((line) => line.trim()).join('\n');
  let first = 0;
  for (const token of new Lexer({ gfm: true, tokenizer: new FlatTokenizer() }).blockTokens(unindented)) {
    for (const [offset, role] of rolesIn(token).entries()) roles[first + offset] = role;
    first += token.raw.split('\n').length - 1;
  }
  return roles;
}
