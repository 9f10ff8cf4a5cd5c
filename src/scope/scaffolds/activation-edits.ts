// Every edit keeps the length of what it replaces, so that positions in the copy are positions in the original.
import type { LeafSwitch } from '../interpreter/reading.js';

export interface Edit {
  file: string;
  start: number;
  text: string;
}

/** A global of the red run: `describe.configure` without its mode. It is no longer than `configure`. */
export const CONFIGURE_WITHOUT_MODE = '$unserial';

const BEFORE_MEMBER = /(?:[\s)]|\/\*[\s\S]*?\*\/|\/\/.*)*/y;

/** The edit that turns a modifier off. Undefined if its source has no form that can be edited in place. */
export function editToRemove({ word, site }: LeafSwitch): Edit | undefined {
  if (!site) return undefined;
  const { file, text, node } = site;
  const overwrite = (start: number, end: number, replacement = ''): Edit | undefined => {
    const blank = text.slice(start, end).replace(/./g, ' ');
    const at = blank.indexOf(' '.repeat(replacement.length));
    if (at < 0) return undefined;
    return { file, start, text: blank.slice(0, at) + replacement + blank.slice(at + replacement.length) };
  };
  if (node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression') {
    BEFORE_MEMBER.lastIndex = node.object.end ?? 0;
    BEFORE_MEMBER.test(text);
    return overwrite(BEFORE_MEMBER.lastIndex, node.end ?? 0);
  }
  if (node.type !== 'CallExpression' && node.type !== 'OptionalCallExpression') return undefined;
  if (word === 'serial') return overwrite(node.callee.start ?? 0, node.callee.end ?? 0, CONFIGURE_WITHOUT_MODE);
  return overwrite(node.start ?? 0, node.end ?? 0, '0');
}

/** An edit that lies inside another is dropped. */
export function applyEdits(text: string, edits: Edit[]): string {
  let edited = '';
  for (const edit of edits.toSorted((a, b) => a.start - b.start || b.text.length - a.text.length))
    if (edit.start >= edited.length) edited += text.slice(edited.length, edit.start) + edit.text;
  return edited + text.slice(edited.length);
}
