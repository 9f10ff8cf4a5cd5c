import { inertLine } from '../../model/text.js';

/** HTML that is safe to put in a page as it is. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = string | Markup | false | undefined | Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  return inertLine(content || '').replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template in which every string is text, so that escaping cannot be forgotten. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, index) => part + sourceOf(values[index])).join(''));
}

export function preformatted(className: string, lines: string[]): Markup | false {
  return lines.length > 0 && markup`<pre class="${className}">${lines.map((line) => markup`${line}\n`)}</pre>`;
}
