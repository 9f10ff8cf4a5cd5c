import type { Switch } from '../runtime/callables.js';
import type { Unknown } from '../runtime/unknown.js';
import type { Site, Value } from '../runtime/values.js';

/** A test, a describe, or the file itself. */
export interface Declaration {
  parent?: Declaration;
  site: Site;
  title: string;
  /** The length of its title and tags, and those of its describes. */
  pathLength: number;
  /** From the `tag` option. */
  tags: string[];
  /** Such as `skip` and `only`, whether declared with it or applied to a suite later. */
  modifiers: string[];
  switches: Switch[];
  computed: boolean;
  body?: Value;
  fixtures: readonly Value[];
  hooks: { name: string; body: Value }[];
  /** Modifiers that apply only if something holds that the source does not determine. */
  conditions: Condition[];
  /** Why the tests in this describe cannot be listed. */
  obstacle?: Obstacle;
}

export interface Condition {
  word: string;
  /** The call whose first argument is the condition. */
  site?: Site;
  /** What decides whether the modifier is reached at all. */
  doubt?: Unknown;
}

export interface Obstacle {
  site: Site;
  reason: string;
  cause?: Unknown;
}

export const isParking = (word: string): word is 'skip' | 'fixme' => word === 'skip' || word === 'fixme';
