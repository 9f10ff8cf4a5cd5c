import type { AwaitExpression, Node } from '@babel/types';
import { describeFailure } from '../interpreter/load.js';
import { LimitExceeded } from '../interpreter/runtime/limits.js';
import type { DryRun } from '../interpreter/runtime/run.js';
import type { Binding } from '../interpreter/runtime/scope.js';
import { Unknown } from '../interpreter/runtime/unknown.js';
import type { Obj, Value } from '../interpreter/runtime/values.js';
import type { Branch } from './branches.js';
import type { Assertion, BodyFacts, Skip } from './facts.js';
import { type CallSite, type Catcher, Reached } from './reached.js';
import { both, casesOf } from './terms.js';

const BURNS_PER_SPEND = 16;

/** One call in progress. */
export interface Activation {
  node: Node;
  /** It is the test's body or one of its steps, so a `return` here cuts the test short. */
  isBody: boolean;
  /** Each `return` of such a body, with how much the test had done by then. */
  returns: { cases: string[][]; progress: number }[];
  results: Value[];
  /** It has passed a `return` under a condition. */
  mayHaveLeft?: boolean;
  /** How many guards there were when it began. */
  guards: number;
  /** Those at the top level of its function. */
  statements?: Node[];
  /** The branches that were open then. */
  branches: Branch[];
  /** The latest `await` when it began. */
  awaited?: AwaitExpression;
  /** Its result tells whether this caught a failure. */
  catcher?: Catcher;
}

/** One pass through a test, its hooks and its fixtures. It changes nothing that the loaded spec holds. */
export class Trace {
  assertions: Assertion[] = [];
  steps: string[] = [];
  functions = new Set<Node>();
  readonly muted: Assertion[] = [];
  /** Each `throw` and `return` so far, with how many guards and calls it was under. */
  readonly exits: { isThrow: boolean; guards: number; calls: number }[] = [];
  /** How many `new Promise` the present code is in. */
  promises = 0;
  readonly skips: Skip[] = [];
  readonly skipCalls = new Set<Node>();
  readonly stack: Activation[] = [];
  /** The conditions under which the present code runs. */
  readonly guards: Value[] = [];
  readonly variables = new Map<Binding, Value>();
  readonly properties = new Map<Obj, Map<string, Value>>();
  /** Collections whose contents the test changed. */
  readonly altered = new Set<Value>();
  /** The present code is in a loop or callback that may run no time at all. */
  mayNotRun = false;
  readonly reached = new Reached();
  /** How often each long function was followed and reached no check, and what its result was computed from. */
  readonly idleCalls = new Map<Node, { count: number; basis?: number }>();
  /** The branches that were open when the innermost loop or `switch` began. */
  outsideLoop?: Branch[];
  /** Each assignment so far. That of a property has no binding, and that of a flag gives a literal. */
  readonly writes: { binding?: Binding; isFlag?: boolean }[] = [];
  /** Constants made of literals and environment variables. */
  readonly fixed = new Set<Binding>();
  /** What the operands of the present expression were computed from. */
  basis = 0;
  /** The latest `await`. */
  awaited?: AwaitExpression;
  /** The present code only prints, so it makes no use of what it reads. */
  isLogging = false;
  lastCall = '';
  /** The call that gave each constant its value. */
  readonly results = new Map<Binding, string>();
  /** The latest assertion that needs no `await`. */
  lastImmediate?: Node;
  mayBeFlawed = false;
  readonly sources: BodyFacts['sources'] = new Map();
  /** The assertions of a promise in a variable. They count where it is read, since that decides what a failure does. */
  readonly promised = new Map<Binding, Assertion[]>();
  /** Of the innermost loop: how many guards it began under, and whether a `continue` or `break` may have been taken. */
  pass = { guards: 0, mayHaveJumped: false };
  isPartial = false;
  /** Is told of each call, once its arguments are known. */
  onCall?: (call: { key: string; callee: Value; holder: Value; args: Value[]; site: CallSite }) => void;

  private burnt = 0;
  private burns = 0;

  constructor(
    readonly run: DryRun,
    private readonly fuel: number,
    /** It lists checks, so it keeps promises apart from their values and does not predict what the product gives. */
    readonly isIndexing = false,
  ) {}

  get fuelLeft(): number {
    return this.fuel - this.burnt;
  }

  /** Once the fuel is gone, loops and calls are no longer followed. If that is not enough, the trace ends. */
  burn(fuel = 1): void {
    this.burnt += fuel;
    if (this.burnt > 2 * this.fuel) throw new LimitExceeded('a test is too long to follow');
    // The budget reads the clock, which is slow. Fuel already bounds the steps.
    if (++this.burns % BURNS_PER_SPEND === 0) this.run.spend();
  }

  get progress(): number {
    return this.assertions.length + this.steps.length;
  }

  /** When the present code runs and `condition` holds. */
  cases(condition: Value = true): string[][] {
    return [...this.guards, condition].map(casesOf).reduce(both);
  }

  skip(word: string, condition: Value): void {
    const cases = this.cases(condition);
    this.burn(cases.flat().length);
    for (const when of cases) this.skips.push({ word, when });
  }

  exit(isThrow: boolean): void {
    this.exits.push({ isThrow, guards: this.guards.length, calls: this.stack.length });
  }

  /** The assertions from `start` to `end` cannot fail the test. */
  mute(start: number, end = this.assertions.length): void {
    for (const assertion of this.assertions.splice(start, end - start)) this.muted.push(assertion);
  }

  guarded<T>(condition: Value, action: () => T, branch?: Branch): T {
    this.guards.push(condition);
    if (branch) branch.isInHelper = !this.stack.at(-1)?.isBody;
    const result = this.reached.within(branch, action);
    this.guards.pop();
    return result;
  }

  perhaps<T>(mayNotRun: boolean, action: () => T, branch?: Branch): T {
    const outer = this.mayNotRun;
    this.mayNotRun ||= mayNotRun;
    const result = this.reached.within(mayNotRun ? branch : undefined, action);
    this.mayNotRun = outer;
    return result;
  }

  /** Asks the interpreter, for which project code may throw or pass a limit. */
  ask(question: (run: DryRun) => Value): Value {
    try {
      return question(this.run);
    } catch (error) {
      return new Unknown(describeFailure(error));
    }
  }
}
