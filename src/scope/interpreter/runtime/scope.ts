import type { Source } from '../modules/sources.js';
import type { ClassValue } from './callables.js';
import { allocate, current, type Moment } from './current.js';
import type { Arr, Obj, Value } from './values.js';

export class Binding {
  createdAt: Moment = current.moment;
  /** How often it was assigned. */
  revision = 0;
  isConstant = false;
  /** For a name that an `import` statement binds: loads its module and gives the current value. */
  imported?: () => Value;

  constructor(
    public value: Value,
    /** False until a `let`, `const` or `class` declaration has run. */
    public ready = true,
  ) {}
}

/** What a function call gives its body. Arrow functions share the frame that they were made in. */
export interface Frame {
  self: Value;
  args?: Value[];
  home?: Obj;
  constructing?: ClassValue;
  yielded?: Arr;
}

const NO_BINDINGS = new Map<string, Binding>();

export class Scope {
  /** Many blocks and functions declare nothing, so they share one empty map. */
  private names = NO_BINDINGS;
  private isKept = false;

  constructor(
    readonly source: Source,
    readonly frame: Frame,
    readonly parent?: Scope,
    readonly inFunction = false,
  ) {}

  get bindings(): ReadonlyMap<string, Binding> {
    return this.names;
  }

  /** Counts a scope as memory once something holds on to it. The others are garbage as soon as they end. */
  keep(): void {
    for (let scope: Scope | undefined = this; scope && !scope.isKept; scope = scope.parent) {
      scope.isKept = true;
      allocate('object');
      allocate('item', scope.frame.args?.length ?? 0);
      if (scope.names !== NO_BINDINGS) allocate('map');
      allocate('entry', 2 * scope.names.size);
    }
  }

  child(frame = this.frame, inFunction = this.inFunction): Scope {
    return new Scope(this.source, frame, this, inFunction);
  }

  declare(name: string, value: Value): Binding {
    const binding = new Binding(value);
    if (this.names === NO_BINDINGS) this.names = new Map();
    if (this.isKept) allocate('entry', 2);
    this.names.set(name, binding);
    return binding;
  }

  find(name: string): Binding | undefined {
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      const binding = scope.names.get(name);
      if (binding) return binding;
    }
    return undefined;
  }
}
