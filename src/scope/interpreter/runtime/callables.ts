// The values that can be called.
import type { Class, Function as FunctionNode } from '@babel/types';
import { allocate } from './current.js';
import type { DryRun } from './run.js';
import type { Scope } from './scope.js';
import { Obj, Proxied, prototypes, type Site, type Value } from './values.js';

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
    scope.keep();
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

export type Behaviour = (run: DryRun, args: Value[], self?: Value) => Value;

/** A function that the interpreter itself provides. */
export class Native extends Obj {
  constructor(
    readonly call: Behaviour,
    readonly construct?: Behaviour,
  ) {
    super(prototypes.function);
    allocate('object');
  }
}

/** The source that turns a modifier on: a member read such as `test.skip`, a pattern, or a call such as `test.skip()`. */
export interface Switch {
  word: string;
  /** Absent if it is none of those. */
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
    allocate('item', fixtures.length + 24);
  }
}

export function isConstructor({ node }: Closure): boolean {
  return /^Function(Declaration|Expression)$/.test(node.type) && !node.async && !node.generator;
}

export function isCallable(value: Value): boolean {
  if (value instanceof Proxied) return isCallable(value.target);
  return value instanceof Closure || value instanceof Native || value instanceof ClassValue;
}
