import type { BaselineEntry } from '../model/baseline.js';
import type { Leaf } from '../model/inventory.js';
import type { Settings } from '../model/settings.js';
import type { Story } from '../model/verdict.js';

/** How to judge. Everything is optional, and the defaults are the strictest. */
export interface Policy {
  /** Per-kind severities. One that would lower a failed test or missing evidence is ignored. */
  severity?: Settings['severity'];
  /** Globs of files that may change during or after a run. */
  generated?: string[];
  /** Names of the only projects that are owed, with their setup and teardown projects. `*` is a wildcard. */
  projects?: string[];
  /** `red` requires each scaffold to fail on an assertion. Default: `pass`. */
  mode?: 'pass' | 'red';
  /** In red mode, tests that carry no skip are scaffolds too. Default: only if no test carries one. */
  active?: boolean;
  /** Owes only the tests that this accepts, with their setup and teardown projects. */
  only?: (leaf: Leaf) => boolean;
  /** Accepted findings. `all` accepts every finding that a baseline may hold. */
  baseline?: BaselineEntry[] | 'all';
  /** A reviewer has approved what the change removes or loosens. */
  approved?: boolean;
  /** Says which tests are new or changed. Such a test may never be flaky. */
  isChanged?: (test: Pick<Leaf, 'file' | 'titlePath'>) => boolean;
  /** Each of its criteria must be named by a proven test. */
  story?: Story;
}
