import type { Settings } from '../model/settings.js';

/** How to judge. Everything is optional, and the defaults are the strictest. */
export interface Policy {
  /** Per-kind severities. One that would lower a failed test or missing evidence is ignored. */
  severity?: Settings['severity'];
  /** Globs of files that may change during or after a run. */
  generated?: string[];
  /** Ids of the only projects that are owed. */
  projects?: string[];
}
