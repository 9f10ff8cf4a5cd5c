// Test bodies are read symbolically: what only a run determines is a term, which says how it was computed.
import type { Node } from '@babel/types';
import { ClassValue, Closure } from '../interpreter/runtime/callables.js';
import { Unknown } from '../interpreter/runtime/unknown.js';
import { Accessor, Arr, Obj, Pattern, type Value } from '../interpreter/runtime/values.js';
import { hashText } from '../sources.js';
import type { CallSite, Catcher, ReachedCheck } from './reached.js';

const LONGEST_TEXT = 400;
const LONGEST_STRING = 2000;
const DEEPEST_PRINT = 6;
const MOST_PRINTED = 50_000;

function shorten(text: string): string {
  if (text.length <= LONGEST_TEXT) return text;
  // Slices would keep the whole text alive; joining copies them.
  return [text.slice(0, 150), hashText(text).slice(0, 6), text.slice(-150)].join('…');
}

/** What a term was computed from, as bits. A setting is the project, the browser or the platform. */
export const Basis = { product: 1, variable: 2, setting: 4 };
export const SETTING =
  /\b(process\.(platform|arch|version)|os\.\w+|(node:)?os'|platform\(|browserType\(|viewportSize\(|test\.info\(|\w*[vV]ersion\b|env\.(CI|\w*(BROWSER|PLATFORM|PROJECT)\w*)\b)/;

interface Traits {
  basis?: number;
  /** What is certain of it. `unmatched` is an `expect` whose matcher is yet to be called, at `site`. */
  kind?: 'locator' | 'count' | 'visibility' | 'true' | 'truthy' | 'unmatched';
  site?: CallSite;
  /** It tells whether this caught a failure. */
  catcher?: Catcher;
  /** Its text, with `?` for what only a run determines. */
  constants?: string;
  member?: (key: string) => Value;
  call?: (args: Value[], nodes: Node[], site: CallSite) => Value;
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

/** A promise, with the checks that run until it settles. */
export class Pending extends Term {
  constructor(
    readonly settled: Value,
    readonly checks: ReachedCheck[],
  ) {
    super(print(settled), { basis: basisOf(settled) });
  }
}

const NO_TRAITS: Traits = {};
export const traitsOf = (value: Value): Traits => (value instanceof Term ? value.traits : NO_TRAITS);
export const basisOf = (value: Value): number => traitsOf(value).basis ?? 0;
export const settle = (value: Value): Value => (value instanceof Pending ? value.settled : value);
export const fromProduct = (text: string): Term => new Term(text, { basis: Basis.product });

/** Gives a new term the basis of what it was computed from. */
export function basedOn(value: Value, basis: number): Value {
  if (value instanceof Term) value.traits.basis ??= basis;
  return value;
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

/** Spells values out. A table may hold one object many times, and many tests may name one table, so it remembers. */
function createPrinter(unknown: (value: Unknown) => string): (value: Value) => string {
  const textsByDepth = new WeakMap<Obj, string[]>();

  function renderObject(object: Obj, depth: number): string {
    const inner = (part: Value | Accessor): string => render(part, depth + 1);
    if (object instanceof Arr) return `[${object.items.slice(0, MOST_PRINTED).map(inner).join(', ')}]`;
    const fields = [...object.props].filter(([key]) => !object.hidden?.has(key)).slice(0, MOST_PRINTED);
    const texts = fields.map(([key, part]) => `${shorten(String(key))}: ${inner(part)}`);
    return `{ ${texts.sort().join(', ')} }`;
  }

  function render(value: Value | Accessor, depth: number): string {
    if (value instanceof Unknown) return unknown(value);
    if (value instanceof Accessor || value instanceof Closure) return '() => …';
    if (typeof value === 'string') return JSON.stringify(value.length > LONGEST_STRING ? shorten(value) : value);
    if (!(value instanceof Obj)) return String(value);
    if (value instanceof Pattern) return String(value.regexp);
    if (value instanceof Instance || value instanceof ClassValue) return value.name;
    if (depth > DEEPEST_PRINT) return '…';
    const texts = textsByDepth.get(value) ?? [];
    textsByDepth.set(value, texts);
    texts[depth] ??= shorten(renderObject(value, depth));
    return texts[depth];
  }

  return (value) => render(value, 0);
}

export const print = createPrinter((unknown) => (unknown instanceof Term ? unknown.reason : '?'));
export const printConstants = createPrinter((unknown) => (unknown instanceof Term && unknown.traits.constants) || '?');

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

export function either(left: string[][], right: string[][]): string[][] {
  return [...left, ...right].slice(0, MOST_CASES);
}

export function both(left: string[][], right: string[][]): string[][] {
  return left.flatMap((first) => right.map((second) => [...new Set([...first, ...second])])).slice(0, MOST_CASES);
}
