import type { ListedLeaf } from './evidence.js';
import type { Rules } from './rules.js';

/** Paths are relative to the config's folder. */
export interface Listing {
  rules: Rules;
  leaves: ListedLeaf[];
  errors: string[];
}
