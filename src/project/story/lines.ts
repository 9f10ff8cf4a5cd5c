import { CRITERION_ID, criterionId } from '../../model/criterion-id.js';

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
const FENCE = /^\s*(`{3,}|~{3,})\s*(\w*)/;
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

function withId(line: StoryLine): StoryLine {
  const mayEndWithId = line.form === 'heading' || (line.form === 'item' && line.indent === 0);
  const [written, number] = LEADING_ID.exec(line.text) ?? (mayEndWithId ? TRAILING_ID.exec(line.text) : null) ?? [];
  return written && number ? { ...line, id: criterionId(number), text: line.text.replace(written, '') } : line;
}

function classify(raw: string, next: string): Omit<StoryLine, 'number'> {
  const body = raw.trim().replace(/^(>\s*)+/, '');
  const line = { indent: raw.replaceAll('\t', '    ').search(/\S|$/), level: 0 };
  if (/^([-=*_|:\s]*)$/.test(body)) return { ...line, form: 'blank', text: '' };
  if (body.startsWith('|') && /^[\s|:]*-[-\s|:]*$/.test(next) && next.includes('|'))
    return { ...line, form: 'blank', text: '' };
  const hashes = /^#{1,6}(?!#)/.exec(body)?.[0].length;
  if (hashes) return { ...line, form: 'heading', level: hashes, text: plain(body.replace(/^#+|\s#+$/g, '')) };
  if (ITEM.test(body)) return { ...line, form: 'item', text: plain(body.replace(ITEM, '')) };
  if (body.startsWith('|'))
    return { ...line, form: 'row', text: body.split('|').map(plain).filter(Boolean).join(' — ') };
  if (line.indent === 0 && /^(=+|-+)\s*$/.test(next))
    return { ...line, form: 'heading', level: next.startsWith('=') ? 1 : 2, text: plain(body) };
  const isLabel = /^(\*\*|__)[^*_]+\1:?$|^[^.:]{1,60}:$/.test(body);
  return { ...line, form: isLabel ? 'label' : 'text', text: plain(body) };
}

/** A story's prose, line by line. Front matter, comments and code are left out, but not fenced Gherkin. */
export function storyLines(markdown: string): StoryLine[] {
  const keepingLines = (skipped: string): string =>
    /^---|-->$/.test(skipped) ? skipped.replace(/[^\n]/g, '') : skipped;
  const raw = markdown.replace(/\r\n?/g, '\n').replace(NOT_PROSE, keepingLines).split('\n');
  const lines: StoryLine[] = [];
  let fence: { marker: string; isProse: boolean } | undefined;
  for (const [index, text] of raw.entries()) {
    const [, marker, language = ''] = FENCE.exec(text) ?? [];
    const next = raw[index + 1] ?? '';
    if (marker && !fence) {
      const isProse =
        /^(gherkin|feature|cucumber)$/i.test(language) || (!language && /^\s*(given|scenario|feature)\b/i.test(next));
      fence = { marker, isProse };
    } else if (marker && fence && marker.startsWith(fence.marker)) fence = undefined;
    else if (!fence) lines.push({ number: index + 1, ...classify(text, next) });
    else if (fence.isProse && !/^\s*[#@|]/.test(text)) lines.push({ number: index + 1, ...classify(text.trim(), '') });
  }
  return lines.map(withId);
}
