import type { Node } from '@babel/types';
import type { Source } from '../modules/sources.js';
import { allocate, current } from './current.js';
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

const NO_PROPS = new Map<Key, Value | Accessor>();

export class Obj {
  /** Most functions and arrays never get a property, so they share one empty map. */
  private slots = NO_PROPS;
  readonly createdAt = current.moment;
  /** How often it was changed. */
  revision = 0;
  /** Keys that are not enumerable. */
  hidden?: Set<Key>;
  /** Why it may have other keys, items or entries than those listed, or lack some of them. */
  open?: Unknown;
  /** Why some of the listed keys may be absent. */
  unsure?: Unknown;
  frozen = false;
  /** It may refuse some changes, being sealed or having a read-only property. Which ones is not tracked. */
  isRestricted = false;
  /** The exports of a module written with `export`, whichever way Playwright loads it. */
  isNamespace = false;

  constructor(public proto: Obj | null = prototypes.object) {
    allocate('object');
  }

  get props(): ReadonlyMap<Key, Value | Accessor> {
    return this.slots;
  }

  put(key: Key, value: Value | Accessor): void {
    if (this.slots === NO_PROPS) {
      allocate('map');
      this.slots = new Map();
    }
    const { size } = this.slots;
    allocate('entry', this.slots.set(key, value).size - size);
  }

  remove(key: Key): void {
    this.slots.delete(key);
    this.hidden?.delete(key);
  }

  defineHidden(key: Key, value: Value | Accessor): void {
    this.put(key, value);
    allocate(this.hidden ? 'entry' : 'map');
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

/** Values in order. If it is open, they are only some of those that it may hold. */
export interface List {
  items: Value[];
  open?: Unknown;
}

/** An array, or with the iterator prototype, the items that an iterator has left. */
export class Arr extends Obj {
  constructor(
    public items: Value[] = [],
    open?: Unknown,
    proto = prototypes.array,
  ) {
    super(proto);
    this.open = open;
    allocate('item', items.length + 6);
  }
}

/** A Map, or a Set whose entries map each member to itself. */
export class Table extends Obj {
  readonly entries = new Map<Value, Value>();

  constructor(proto: Obj) {
    super(proto);
    allocate('map');
  }
}

export class Pattern extends Obj {
  constructor(readonly regexp: RegExp) {
    super(prototypes.regexp);
    allocate('map');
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
    /** Why the interpreter raised it. The program cannot see this, since Node words its errors differently. */
    readonly reason?: string,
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
  for (const [key, value] of Object.entries(fields)) object.put(key, value);
  return object;
}
