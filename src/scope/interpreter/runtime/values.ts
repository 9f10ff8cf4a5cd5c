import type { Class, Function as FunctionNode, Node } from '@babel/types';
import type { Source } from '../modules/sources.js';
import type { Run } from './run.js';
import type { Scope } from './scope.js';

export type Primitive = string | number | boolean | bigint | symbol | null | undefined;
export type Value = Primitive | Obj | Unknown;
export type Key = string | symbol;

export interface Site {
  node: Node;
  source: Source;
  /** Set for a call, whose reported column depends on how the callee is bound. */
  scope?: Scope;
}

/** When an object or variable was made: under which doubt (0 for none), and while which file was loading. */
export interface Era {
  order: number;
  file?: string;
}

/** Readings are synchronous and set this as they go, so constructors need not be handed the run. */
export const present: { era: Era } = { era: { order: 0 } };

export type Origin =
  /** An import that cannot be found or read. */
  | { kind: 'missing' }
  /** An npm package that is interpreted only if a registration turns out to depend on it. */
  | { kind: 'package'; folder: string }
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
  ) {}

  /** Something computed from this value. */
  derived(options: readonly Value[] = []): Unknown {
    if (options.length === 0 && this.options.length === 0) return this;
    const { options: flat } = options.length > 0 ? oneOf(this, options) : { options };
    return new Unknown(this.reason, this.site, this.origin, flat);
  }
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
  return new Unknown(cause.reason, cause.site, origin, [...options], exhaustive);
}

/** As `oneOf`, but a choice between equal values is no choice. */
export function join(cause: Unknown, values: readonly Value[]): Value {
  return values.length > 0 && values.every((value) => Object.is(value, values[0])) ? values[0] : oneOf(cause, values);
}

export class Accessor {
  constructor(
    readonly get?: Value,
    readonly set?: Value,
  ) {}
}

export class Obj {
  readonly props = new Map<Key, Value | Accessor>();
  readonly born = present.era;
  /** Keys that are not enumerable. */
  hidden?: Set<Key>;
  /** Why it may have other keys, items or entries than those listed, or lack some of them. */
  open?: Unknown;
  /** Why some of the listed keys may be absent. */
  unsure?: Unknown;
  frozen = false;
  /** The exports of a module written with `export`, whichever way Playwright loads it. */
  isNamespace = false;

  constructor(public proto: Obj | null = prototypes.object) {}

  defineHidden(key: Key, value: Value | Accessor): void {
    this.props.set(key, value);
    this.hidden ??= new Set();
    this.hidden.add(key);
  }
}

const root = new Obj(null);

/** Filled and frozen by the built-ins. Host prototypes are never reachable from interpreted code. */
export const prototypes = {
  object: root,
  function: new Obj(root),
  array: new Obj(root),
  iterator: new Obj(root),
  string: new Obj(root),
  number: new Obj(root),
  regexp: new Obj(root),
  map: new Obj(root),
  set: new Obj(root),
};

/** An array, or with the iterator prototype, the items that an iterator has left. */
export class Arr extends Obj {
  constructor(
    public items: Value[] = [],
    open?: Unknown,
    proto = prototypes.array,
  ) {
    super(proto);
    this.open = open;
  }
}

/** A Map, or a Set whose entries map each member to itself. */
export class Table extends Obj {
  readonly entries = new Map<Value, Value>();
}

export class Pattern extends Obj {
  constructor(readonly regexp: RegExp) {
    super(prototypes.regexp);
  }
}

/** The result of an async function. Only `await` sees its value; its methods are unknown code. */
export class Promised extends Obj {
  constructor(
    readonly value: Value,
    cause: Unknown,
  ) {
    super();
    this.open = cause;
  }
}

export class Proxied extends Obj {
  constructor(
    readonly target: Obj,
    readonly handler: Obj,
  ) {
    super(null);
  }
}

export class Closure extends Obj {
  /** The object whose prototype `super` names. */
  home?: Obj;
  /** The innermost call in progress, for cutting off recursion whose end is unknown. */
  entered?: { order: number; reentries: number };

  constructor(
    readonly node: FunctionNode,
    readonly scope: Scope,
    public name = '',
  ) {
    super(prototypes.function);
  }
}

export class ClassValue extends Obj {
  /** What it extends, if anything. */
  parent?: Value;
  init?: Closure;
  definition?: { node: Class; scope: Scope };
  readonly fields: ((instance: Obj) => void)[] = [];

  constructor(readonly name: string) {
    super(prototypes.function);
  }
}

export type Behaviour = (run: Run, args: Value[], self: Value) => Value;

/** A function that the interpreter itself provides. */
export class Native extends Obj {
  constructor(
    readonly call: Behaviour,
    readonly construct?: Behaviour,
  ) {
    super(prototypes.function);
  }
}

/** The source that turns a modifier on: a member read such as `test.skip`, or a call such as `test.skip()`. */
export interface Switch {
  word: string;
  /** Absent if it is neither, as after destructuring. */
  site?: Site;
}

/** A function of Playwright's that declares a test or a group. */
export class Registrar extends Native {
  constructor(
    readonly declares: 'test' | 'describe',
    /** The words after `test` or `describe`, such as `fail` and `only`. */
    readonly modifiers: readonly string[],
    call: Behaviour,
    /** Where the source picked each modifier, if the load traces that. */
    readonly switches: readonly Switch[] = [],
    /** What each `extend` on the way here was given, oldest first. */
    readonly fixtures: readonly Value[] = [],
  ) {
    super(call);
  }
}

/** An exception of the interpreted program. */
export class Thrown {
  constructor(
    readonly value: Value,
    readonly site: Site,
  ) {}
}

export function isPrimitive(value: Value): value is Primitive {
  return typeof value !== 'object' || value === null;
}

export function isNullish(value: Value): value is null | undefined {
  return value === undefined || value === null;
}

export function isCallable(value: Value): boolean {
  if (value instanceof Proxied) return isCallable(value.target);
  return value instanceof Closure || value instanceof Native || value instanceof ClassValue;
}

export function isArray(value: Value): value is Arr {
  return value instanceof Arr && value.proto === prototypes.array;
}

export function objectOf(fields: Record<string, Value>): Obj {
  const object = new Obj();
  for (const [key, value] of Object.entries(fields)) object.props.set(key, value);
  return object;
}
