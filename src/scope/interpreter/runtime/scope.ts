import type { Source } from '../modules/sources.js';
import type { ClassValue } from './callables.js';
import { type Era, present } from './present.js';
import type { Arr, Obj, Value } from './values.js';

export class Binding {
  born: Era = present.era;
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

export class Scope {
  readonly bindings = new Map<string, Binding>();

  constructor(
    readonly source: Source,
    readonly frame: Frame,
    readonly parent?: Scope,
    readonly inFunction = false,
  ) {}

  child(frame = this.frame, inFunction = this.inFunction): Scope {
    return new Scope(this.source, frame, this, inFunction);
  }

  declare(name: string, value: Value): Binding {
    const binding = new Binding(value);
    this.bindings.set(name, binding);
    return binding;
  }

  find(name: string): Binding | undefined {
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      const binding = scope.bindings.get(name);
      if (binding) return binding;
    }
    return undefined;
  }
}
