import type { Node } from '@babel/types';
import type { Source } from '../modules/sources.js';
import { present } from './present.js';
import type { Scope } from './scope.js';
import type { Unknown } from './unknown.js';

export type Primitive = string | number | boolean | bigint | symbol | null | undefined;
export type Value = Primitive | Obj | Unknown;
export type Key = string | symbol;

export interface Site {
  node: Node;
  source: Source;
  /** Set for a call, whose reported column depends on how the callee is bound. */
  scope?: Scope;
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

export function isArray(value: Value): value is Arr {
  return value instanceof Arr && value.proto === prototypes.array;
}

export function objectOf(fields: Record<string, Value>): Obj {
  const object = new Obj();
  for (const [key, value] of Object.entries(fields)) object.props.set(key, value);
  return object;
}
