// Playwright's listing settles only what files alone decide. Rows that a parser hides are one unknown value, so what
// filters them cannot be followed. Instead, file data that is computed with any other unknown stops being file data.
import type { DryRun } from './run.js';
import { isFileData, Unknown } from './unknown.js';
import { Arr, type Key, Obj, type Value } from './values.js';

const RESHAPING = new Set<unknown>(['push', 'pop', 'shift', 'unshift', 'splice', 'fill', 'add', 'set', 'delete']);

const isOther = (value: unknown): value is Unknown => value instanceof Unknown && !isFileData(value);

function otherIn(value: Value): Unknown | undefined {
  return (value instanceof Arr ? [value.open, ...value.items] : [value]).find(isOther);
}

export class DataPurity {
  /** An unknown, other than file data, that the current expression has used. */
  private used?: Unknown;
  /** What changed file data in place. Any later use of file data may see that change. */
  private changedBy?: Unknown;
  private readonly mixed = new WeakSet<Unknown>();

  constructor(private readonly run: DryRun) {}

  private get influence(): Unknown | undefined {
    const condition = this.run.doubts.find(({ cause, exit }) => isOther(cause) && exit?.type !== 'throw');
    return this.changedBy ?? this.used ?? condition?.cause;
  }

  /** Gives an expression's value. What reading a variable uses is the loading of its module, which does not count. */
  track(compute: () => Value, isVariable: boolean): Value {
    const outer = this.used;
    this.used = undefined;
    try {
      const value = compute();
      if (isVariable) this.used = undefined;
      const result = this.mix(value);
      this.used ??= otherIn(result);
      return result;
    } finally {
      this.used = outer ?? this.used;
    }
  }

  /** Runs code whose value nothing uses, such as a line that logs. */
  aside(action: () => void): void {
    const { used } = this;
    action();
    this.used = used;
  }

  /** A parser is itself unknown, yet only its arguments and options count. */
  noteParsing(args: Value[]): void {
    const inputs = args.flatMap((arg) => (arg instanceof Obj ? [arg, arg.open, ...arg.props.values()] : [arg]));
    this.used = inputs.map((input) => otherIn(input as Value)).find(Boolean);
  }

  /** Notes a write to a property of `target`, or else a call of its `method`. */
  noteChange(target: Value, method?: Key | Unknown): void {
    if (!(target instanceof Unknown) || (method !== undefined && !RESHAPING.has(method))) return;
    if (isFileData(target) || this.mixed.has(target)) this.changedBy = this.influence;
  }

  private mix(value: Value): Value {
    const data = value instanceof Arr ? value.open : value;
    const other = isFileData(data) && this.influence;
    if (!other || !(data instanceof Unknown)) return value;
    const mixed = new Unknown(other.reason, other.site, undefined, data.options, data.exhaustive);
    this.mixed.add(mixed);
    if (!(value instanceof Arr)) return mixed;
    value.open = mixed;
    return value;
  }
}
