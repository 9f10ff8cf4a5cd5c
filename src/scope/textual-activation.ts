// Other orchestrators activate a scaffold in their own copy by deleting `.skip`, which moves what follows on its line.
import type { Position } from '../model/evidence.js';

type Point = Omit<Position, 'file'>;

const LONGEST_NAME = 200;

export function activated(text: string): string {
  return text.replace(/\.(skip|fixme)(?=\s*\()/g, '');
}

function endOf(text: string): Point {
  const lines = text.split(/\r\n?|\n/);
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

/** Where Playwright may report the test at `point` once it is activated: at the start or the end of `test`. */
export function activatedPoints(text: string, { line, column }: Point): Point[] {
  const offset = text.split(/(?<=\n|\r(?!\n))/, line - 1).join('').length + column - 1;
  const before = activated(text.slice(0, offset));
  if (!/^(skip|fixme)\b/.test(text.slice(offset))) return [endOf(before)];
  const callee = before.trimEnd().slice(0, -1).trimEnd();
  const end = endOf(callee);
  const name = /[\w$]*$/.exec(callee.slice(1 - end.column).slice(-LONGEST_NAME))?.[0] ?? '';
  return [end, { ...end, column: end.column - name.length }];
}
