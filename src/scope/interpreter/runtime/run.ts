import type { Loader } from '../modules/loader.js';
import type { Registry } from '../playwright/registry.js';
import type { Doubt } from './doubt.js';
import { LIMITS, LimitExceeded } from './limits.js';
import { type Era, present } from './present.js';
import { Unknown } from './unknown.js';
import { type Obj, objectOf, type Site, Thrown } from './values.js';

/** The state of one simulated load of one file. Nothing in it outlives the reading. */
export class Run {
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
  /** The era of the oldest thing that became less known, by which a loop of unknown length tells when to stop. */
  oldestLoss = Number.POSITIVE_INFINITY;
  /** Whether one file's loading changed something that another's made. */
  changedSharedState = false;
  /** Functions already handed to unknown code. */
  readonly escaped = new Set<Obj>();
  private steps = 0;

  constructor(
    /** The call or statement being evaluated. */
    public site: Site,
    parts: (run: Run) => Pick<Run, 'registry' | 'loader' | 'globals'>,
  ) {
    present.era = { order: 0 };
    ({ registry: this.registry, loader: this.loader, globals: this.globals } = parts(this));
  }

  get doubt(): Unknown | undefined {
    return this.doubts.at(-1)?.cause;
  }

  spend(steps = 1): void {
    this.steps += steps;
    if (this.steps > LIMITS.steps) throw new LimitExceeded(`loading it takes more than ${LIMITS.steps} steps`);
  }

  unknown(reason: string): Unknown {
    return new Unknown(reason, this.site);
  }

  /** What the program would throw here. */
  error(message: string): Thrown {
    const error = objectOf({ message });
    error.open = this.unknown('an error');
    return new Thrown(error, this.site);
  }

  noteLoss(born: Era): void {
    this.oldestLoss = Math.min(this.oldestLoss, born.order);
  }

  /** Call before changing what was made in `born`. Gives the doubt, if the change may not really happen. */
  changing(born: Era): Unknown | undefined {
    if (born.file !== present.era.file) this.changedSharedState = true;
    const doubt = this.doubts.at(-1);
    return doubt && born.order < doubt.order ? doubt.cause : undefined;
  }
}
