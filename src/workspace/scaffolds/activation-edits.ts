// Edits keep the length of what they replace, so that positions in the copy are positions in the original. The one
// exception, a destructured modifier, moves only the rest of its line.
import MagicString from 'magic-string';
import type { LeafSwitch } from '../../scope/interpreter/reading.js';
import { CONFIGURE_WITHOUT_MODE, ITSELF } from '../inside/protocol.js';

export interface SourceEdit {
  file: string;
  start: number;
  end: number;
  text: string;
}

const BEFORE_MEMBER = /(?:[\s)]|\/\*[\s\S]*?\*\/|\/\/.*)*/y;

/** The edit that turns a modifier off. Undefined if its source has no form that can be edited in place. */
export function editToRemove({ word, site }: LeafSwitch): SourceEdit | undefined {
  if (!site) return undefined;
  const { file, text, node } = site;
  const overwrite = (start: number, end: number, replacement = ''): SourceEdit | undefined => {
    const blank = text.slice(start, end).replace(/./g, ' ');
    const at = blank.indexOf(' '.repeat(replacement.length));
    if (at < 0) return undefined;
    return { file, start, end, text: blank.slice(0, at) + replacement + blank.slice(at + replacement.length) };
  };
  if (node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression') {
    BEFORE_MEMBER.lastIndex = node.object.end ?? 0;
    BEFORE_MEMBER.test(text);
    return overwrite(BEFORE_MEMBER.lastIndex, node.end ?? 0);
  }
  if (node.type === 'ObjectProperty') {
    const [start, end] = [node.key.start ?? 0, (node.shorthand ? node.key.start : node.key.end) ?? 0];
    return { file, start, end, text: node.shorthand ? `${ITSELF}:` : node.computed ? `'${ITSELF}'` : ITSELF };
  }
  if (node.type !== 'CallExpression' && node.type !== 'OptionalCallExpression') return undefined;
  if (word === 'serial') return overwrite(node.callee.start ?? 0, node.callee.end ?? 0, CONFIGURE_WITHOUT_MODE);
  return overwrite(node.start ?? 0, node.end ?? 0, '0');
}

/** An edit that lies inside another is dropped. */
export function applyEdits(text: string, edits: SourceEdit[]): string {
  const edited = new MagicString(text);
  let done = 0;
  for (const { start, end, text: replacement } of edits.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start < done) continue;
    if (start === end) edited.appendLeft(start, replacement);
    else edited.update(start, end, replacement);
    done = end;
  }
  return edited.toString();
}
