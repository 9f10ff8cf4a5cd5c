import path from 'node:path';
import { allocate } from './current.js';
import type { Site, Value } from './values.js';

type Origin =
  /** An import that cannot be found or read. */
  | { kind: 'missing' }
  /** An npm package that is interpreted only if a registration turns out to depend on it. */
  | { kind: 'package'; folder: string }
  /** What a file or folder of the project holds. */
  | { kind: 'data' }
  /** Another test runner, whose tests are not Playwright's. */
  | { kind: 'runner' }
  | { kind: 'assert' }
  /** Code that does not change what it is given. */
  | { kind: 'harmless' };

/** A value that the source does not determine. */
export class Unknown {
  constructor(
    /** A noun phrase, such as `process.env.CI`. */
    readonly reason: string,
    readonly site?: Site,
    readonly origin?: Origin,
    /** Known values that it may be, so that calling or changing it reaches them. */
    readonly options: readonly Value[] = [],
    /** It is certainly one of the options. */
    readonly exhaustive = false,
  ) {
    allocate('item', options.length + 16);
  }

  /** Something computed from this value. */
  derived(options: readonly Value[] = []): Unknown {
    if (options.length === 0 && this.options.length === 0) return this;
    const flat = options.length > 0 ? oneOf(this, options).options : options;
    return new Unknown(this.reason, this.site, this.origin, flat);
  }
}

export const isExpect = ({ reason }: Unknown): boolean => /^Playwright's `(expect|mergeExpects)`/.test(reason);

export function isFileData(value: unknown): boolean {
  return value instanceof Unknown && value.origin?.kind === 'data';
}

/** One of `values`; `cause` says why it is not known which. */
export function oneOf(cause: Unknown, values: readonly Value[]): Unknown {
  const options = new Set<Value>();
  let exhaustive = values.length > 0;
  let origin: Origin | undefined;
  for (const value of values) {
    if (value instanceof Unknown) {
      for (const option of value.options) options.add(option);
      exhaustive &&= value.exhaustive;
      origin ??= value.origin;
    } else options.add(value);
  }
  // What a package decides may become known by reading it. Other origins describe a value, not a choice.
  if (cause.origin?.kind === 'package' || cause.origin?.kind === 'missing') origin ??= cause.origin;
  // A choice is file data only if file data makes it.
  if (isFileData(cause) || origin?.kind === 'data') origin = isFileData(cause) ? cause.origin : undefined;
  return new Unknown(cause.reason, cause.site, origin, [...options], exhaustive);
}

/** As `oneOf`, but a choice between equal values is no choice. */
export function join(cause: Unknown, values: readonly Value[]): Value {
  return values.length > 0 && values.every((value) => Object.is(value, values[0])) ? values[0] : oneOf(cause, values);
}

/** An unknown's reason and where it arose, for a message. */
export function explain({ reason, site }: Unknown): string {
  return site ? `${reason} (${path.basename(site.source.file)}:${site.node.loc?.start.line})` : reason;
}
