// Checks as the cache keeps them. A suite has tens of thousands, and most have nothing to tell but their place.
import type { Check } from '../model/checks.js';

type PackedSpan = [
  line: number,
  column: number,
  startLine: number,
  startColumn: number,
  endLine: number,
  endColumn: number,
];
export type PackedCheck = [...PackedSpan, rest?: Partial<Check>];

export function packCheck({ file, line, column, start, end, form, ...marks }: Check, spec: string): PackedCheck {
  const rest = { ...(file !== spec && { file }), ...(form !== 'expect' && { form }), ...marks };
  const place: PackedSpan = [line, column, start.line, start.column, end.line, end.column];
  return Object.keys(rest).length > 0 ? [...place, rest] : place;
}

/** `spec` is from the project root, and `relative` makes the other paths so. */
export function unpackCheck(packed: PackedCheck, spec: string, relative: (file: string) => string): Check {
  const [line, column, startLine, startColumn, endLine, endColumn, rest] = packed;
  const start = { line: startLine, column: startColumn };
  const end = { line: endLine, column: endColumn };
  const check: Check = { file: spec, line, column, start, end, form: 'expect' };
  if (!rest) return check;
  Object.assign(check, rest);
  if (rest.file) check.file = relative(rest.file);
  if (rest.guard) check.guard = { ...rest.guard, file: relative(rest.guard.file) };
  if (rest.caught) check.caught = { ...rest.caught, file: relative(rest.caught.file) };
  return check;
}
