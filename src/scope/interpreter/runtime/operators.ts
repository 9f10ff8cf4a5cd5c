import { isCallable } from './callables.js';
import { call } from './calls.js';
import { isStackOverflow } from './limits.js';
import { getProperty, hasProperty } from './properties.js';
import type { DryRun } from './run.js';
import { Unknown } from './unknown.js';
import { isNullish, isPrimitive, type Key, Obj, type Primitive, Proxied, prototypes, type Value } from './values.js';

/** The answer to a question about a value, if it is the same for everything that the value may be. */
function decide<T>(value: Value, question: (known: Value) => T): T | Unknown {
  if (!(value instanceof Unknown)) return question(value);
  const answers = new Set(value.exhaustive ? value.options.map(question) : []);
  return answers.size === 1 ? ([...answers][0] as T) : value.derived();
}

export const truthOf = (value: Value): boolean | Unknown => decide(value, Boolean);
export const nullishnessOf = (value: Value): boolean | Unknown => decide(value, isNullish);
export const typeOf = (value: Value): string | Unknown =>
  decide(value, (known) => (isCallable(known) || known === prototypes.function ? 'function' : typeof known));

function toPrimitive(run: DryRun, value: Value, order = ['valueOf', 'toString']): Primitive | Unknown {
  if (isPrimitive(value)) return value;
  if (value instanceof Unknown) return value.derived();
  if (hasProperty(value, Symbol.toPrimitive, true) === true) return run.unknown('a custom conversion');
  for (const name of order) {
    const method = getProperty(run, value, name);
    const result = method === undefined ? value : call(run, method, [], value);
    if (!(result instanceof Obj)) return result;
  }
  throw run.error('cannot convert an object to a primitive');
}

export function toText(run: DryRun, value: Value): string | Unknown {
  const primitive = toPrimitive(run, value, ['toString', 'valueOf']);
  return primitive instanceof Unknown ? primitive : String(primitive);
}

export function toKey(run: DryRun, value: Value): Key | Unknown {
  return typeof value === 'symbol' || value instanceof Unknown ? value : toText(run, value);
}

export function concatenate(run: DryRun, values: Value[], separator = ''): string | Unknown {
  run.spend(values.length);
  const parts: string[] = [];
  let length = 0;
  for (const value of values) {
    const text = typeof value === 'symbol' ? run.unknown('a symbol as text') : toText(run, value);
    if (text instanceof Unknown) return text;
    length += text.length + separator.length;
    parts.push(text);
  }
  return run.unlessTooLarge(() => {
    run.budget.spendOnText(length);
    return parts.join(separator);
  });
}

/** A few operations on big integers can take minutes. */
export function checkBigInt(run: DryRun, value: Primitive): Value {
  return typeof value === 'bigint' && !Number.isFinite(Number(value)) ? run.unknown('a huge integer') : value;
}

/** Runs an operation of the host on constants. What it throws, the program would throw. */
export function onHost<T>(run: DryRun, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    const kinds = [TypeError, RangeError, SyntaxError, URIError, DOMException];
    if (isStackOverflow(error) || !kinds.some((kind) => error instanceof kind)) throw error;
    throw run.error((error as Error).message);
  }
}

// The operands are any primitives: the host coerces them as the program would.
const ARITHMETIC: Record<string, (a: number, b: number) => Primitive> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '>>>': (a, b) => a >>> b,
  // biome-ignore lint/suspicious/noDoubleEquals: this is the interpreted program's own operator
  '==': (a, b) => a == b,
};

export function negate(value: Value): boolean | Unknown {
  const truth = truthOf(value);
  return truth instanceof Unknown ? truth : !truth;
}

function instanceOf(run: DryRun, value: Value, type: Value): boolean | Unknown {
  if (!isCallable(type)) return run.unknown('the right side of `instanceof`');
  const prototype = getProperty(run, type, 'prototype') ?? run.unknown('the right side of `instanceof`');
  if (prototype instanceof Unknown) return isPrimitive(value) ? false : prototype.derived();
  if (value instanceof Proxied) return instanceOf(run, value.target, type);
  for (let holder = value instanceof Obj ? value : null; holder; holder = holder.proto)
    if (holder.proto === prototype) return true;
  return value instanceof Obj && value.open ? value.open.derived() : false;
}

const lengthOf = (value: Value): number => (typeof value === 'string' ? value.length : 0);

export function binary(run: DryRun, operator: string, left: Value, right: Value): Value {
  if (operator === '!==' || operator === '!=') return negate(binary(run, operator.replace('!', '='), left, right));
  if (left instanceof Unknown) return left.derived();
  if (right instanceof Unknown) return right.derived();
  if (operator !== '+') run.spend((lengthOf(left) + lengthOf(right)) >> 10);
  if (operator === '===') return left === right;
  if ((operator === 'in' || operator === 'instanceof') && isPrimitive(right))
    throw run.error(`the right side of \`${operator}\` is not an object`);
  if (operator === 'in') return hasProperty(right, toKey(run, left), true);
  if (operator === 'instanceof') return instanceOf(run, left, right);
  if (operator === '==' && [left, right].every((side) => typeof side === 'object' || side === undefined))
    return (left ?? null) === (right ?? null);
  const [a, b] = [toPrimitive(run, left), toPrimitive(run, right)];
  if (a instanceof Unknown) return a;
  if (b instanceof Unknown) return b;
  const operation = ARITHMETIC[operator];
  const grows = typeof b === 'bigint' && ['**', '<<', '>>'].includes(operator) && Math.abs(Number(b)) > 1024;
  if (!operation || grows) return run.unknown(`the operator ${operator}`);
  const result = onHost(run, () => operation(a as number, b as number));
  return typeof result === 'string' ? run.admit(result) : checkBigInt(run, result);
}
