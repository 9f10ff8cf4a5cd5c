// Test bodies are read symbolically: what only a run determines is a term, which says how it was computed.
import type { Node } from '@babel/types';
import { ClassValue, Closure } from '../interpreter/runtime/callables.js';
import { Unknown } from '../interpreter/runtime/unknown.js';
import { Accessor, Arr, Obj, Pattern, type Value } from '../interpreter/runtime/values.js';
import { hashText } from '../sources.js';

const LONGEST_TEXT = 400;
const DEEPEST_PRINT = 6;

function shorten(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, 150)}…${hashText(text).slice(0, 6)}…${text.slice(-150)}` : text;
}

interface Traits {
  /** Its text, with `?` for what only a run determines. */
  constants?: string;
  member?: (key: string) => Value;
  call?: (args: Value[], nodes: Node[], source: string) => Value;
  /** As a condition: it holds when all the parts of one of these do. */
  cases?: string[][];
}

export class Term extends Unknown {
  constructor(
    text: string,
    readonly traits: Traits = {},
  ) {
    super(shorten(text));
  }
}

/** A term made of other values, which keeps the constants among them. */
export function compose(parts: Value[], join: (texts: string[]) => string): Term {
  return new Term(join(parts.map(print)), { constants: shorten(join(parts.map(printConstants))) });
}

export class Instance extends Obj {
  constructor(
    readonly name: string,
    prototype: Value,
  ) {
    super(prototype instanceof Obj ? prototype : undefined);
  }
}

function render(value: Value | Accessor, unknown: (value: Unknown) => string, outer: Obj[]): string {
  if (value instanceof Unknown) return unknown(value);
  if (value instanceof Accessor || value instanceof Closure) return '() => …';
  if (!(value instanceof Obj)) return typeof value === 'string' ? JSON.stringify(value) : String(value);
  if (value instanceof Pattern) return String(value.regexp);
  if (value instanceof Instance || value instanceof ClassValue) return value.name;
  if (outer.length > DEEPEST_PRINT || outer.includes(value)) return '…';
  const inner = (part: Value | Accessor): string => render(part, unknown, [...outer, value]);
  if (value instanceof Arr) return shorten(`[${value.items.map(inner).join(', ')}]`);
  const fields = [...value.props].filter(([key]) => !value.hidden?.has(key));
  return shorten(
    `{ ${fields
      .map(([key, part]) => `${String(key)}: ${inner(part)}`)
      .sort()
      .join(', ')} }`,
  );
}

export function print(value: Value): string {
  return render(value, (unknown) => (unknown instanceof Term ? unknown.reason : '?'), []);
}

export function printConstants(value: Value): string {
  return render(value, (unknown) => (unknown instanceof Term && unknown.traits.constants) || '?', []);
}

/** Undefined if only a run can tell. */
export function truth(value: Value): boolean | undefined {
  return value instanceof Unknown ? undefined : Boolean(value);
}

export function casesOf(condition: Value): string[][] {
  if (condition instanceof Unknown)
    return (condition instanceof Term && condition.traits.cases) || [[print(condition)]];
  return condition ? [[]] : [];
}

const MOST_CASES = 32;

export function both(left: string[][], right: string[][]): string[][] {
  return left.flatMap((first) => right.map((second) => [...first, ...second])).slice(0, MOST_CASES);
}
