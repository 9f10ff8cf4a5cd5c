import type { Loader } from '../modules/loader.js';
import type { Registry } from '../playwright/registry.js';
import type { Budget } from './budget.js';
import { current, type Moment } from './current.js';
import type { Doubt } from './doubt.js';
import { TooLarge } from './limits.js';
import { refuse } from './mutation.js';
import type { Binding } from './scope.js';
import { Unknown } from './unknown.js';
import { Obj, type Site, Thrown } from './values.js';

export type Changeable = Obj | Binding;

/** The state of one simulated load of one file. Nothing in it outlives the reading. */
export class DryRun {
  readonly registry: Registry;
  readonly loader: Loader;
  readonly globals: Obj;
  /** Why the code now running might not run at all, oldest first. */
  doubts: Doubt[] = [];
  /** The order of the newest doubt ever raised. */
  clock = 0;
  /** The clock when the innermost `try` with a `catch` began. */
  catchMark?: number;
  callDepth = 0;
  /** Enclosing loops and callbacks of array methods. */
  loopDepth = 0;
  /** The moment of the oldest thing that became less known, by which a loop of unknown length tells when to stop. */
  oldestLoss = Number.POSITIVE_INFINITY;
  /** Whether one file's loading changed something that another's made. */
  changedSharedState = false;
  /** Functions already handed to unknown code. */
  readonly escaped = new Set<Obj>();
  /** The objects given to `expect.extend`, oldest first. */
  readonly matchers: Obj[] = [];
  /** While a generator runs: what it has read. */
  reads?: Set<Changeable>;

  constructor(
    /** The call or statement being evaluated. */
    public site: Site,
    public budget: Budget,
    parts: (run: DryRun) => Pick<DryRun, 'registry' | 'loader' | 'globals'>,
  ) {
    current.moment = { order: 0 };
    ({ registry: this.registry, loader: this.loader, globals: this.globals } = parts(this));
  }

  get doubt(): Unknown | undefined {
    return this.doubts.at(-1)?.cause;
  }

  spend(steps = 1): void {
    this.budget.spend(steps);
  }

  /** Makes a value, or an unknown if it would be too large. That does no harm unless a registration depends on it. */
  unlessTooLarge<T>(make: () => T): T | Unknown {
    try {
      return make();
    } catch (error) {
      if (error instanceof TooLarge) return this.unknown(error.message);
      throw error;
    }
  }

  /** Gives a new string back, if the budget has room for it. */
  admit(text: string): string | Unknown {
    return this.unlessTooLarge(() => {
      this.budget.spendOnText(text.length);
      return text;
    });
  }

  unknown(reason: string): Unknown {
    return new Unknown(reason, this.site);
  }

  /** What the program would throw here. */
  error(message: string): Thrown {
    const error = new Obj();
    error.open = this.unknown('an error');
    return new Thrown(error, this.site, message);
  }

  noteRead(source: Changeable): void {
    this.reads?.add(source);
  }

  noteLoss(createdAt: Moment): void {
    this.oldestLoss = Math.min(this.oldestLoss, createdAt.order);
  }

  /** Call before changing something. Gives the doubt, if the change may not really happen. */
  changing(target: Changeable): Unknown | undefined {
    const { createdAt } = target;
    target.revision++;
    if (target instanceof Obj && target.isRestricted) refuse(this);
    if (createdAt.file !== current.moment.file) this.changedSharedState = true;
    const doubt = this.doubts.at(-1);
    return doubt && createdAt.order < doubt.order ? doubt.cause : undefined;
  }
}
