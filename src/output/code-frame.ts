import { codeFrameColumns } from '@babel/code-frame';
import { memoize } from '../model/memo.js';
import { inertLine } from '../model/text/inert.js';
import { hasPosition, type TitledPlace } from '../model/text/place-name.js';
import { shorten } from '../model/text/shorten.js';
import type { Screen } from './screen.js';

const MAX_WIDTH = 160;

const readers = new WeakMap<Screen, (file: string) => string[]>();

/** One file may have thousands of frames, so a screen reads it once. */
function linesOf(file: string, screen: Screen): string[] {
  const read =
    readers.get(screen) ?? memoize((name) => screen.readSource(name)?.split(/\r\n|[\n\r\u2028\u2029]/) ?? []);
  readers.set(screen, read);
  return read(file);
}

/** The source around a place, or no lines if it has no position or the file no longer reaches it. */
export function codeFrame(place: TitledPlace, screen: Screen): string[] {
  if (!hasPosition(place)) return [];
  const lines = linesOf(place.declaredIn ?? place.file, screen);
  const marked = lines[place.line - 1];
  if (marked === undefined) return [];

  const startLine = Math.max(place.line - 1, 1);
  const shown = (line: string): string => inertLine(shorten(screen.redact?.(line) ?? line, MAX_WIDTH));
  const excerpt = lines.slice(startLine - 1, place.line + 1).map(shown);
  // Escaping lengthens the text before the marker.
  const column = place.column > MAX_WIDTH ? 0 : inertLine(marked.slice(0, place.column - 1)).length + 1;
  const options = { startLine, forceColor: screen.color };
  return codeFrameColumns(excerpt.join('\n'), { start: { line: place.line, column } }, options).split('\n');
}
