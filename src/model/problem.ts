import path from 'node:path';
import type { Inventory } from './inventory.js';
import type { Finding } from './verdict.js';

/** A finding before policy has given it a severity and the table its words. */
export type Problem = Omit<Finding, 'severity' | 'message' | 'remedy'> & {
  /** Where the cause has a better remedy than the kind's own. */
  remedy?: string;
  /** No setting or baseline can lower this one, whatever its kind. */
  alwaysError?: true;
};

export type Place = Pick<Finding, 'file' | 'line' | 'column'>;

export function wholeFile(file: string): Place {
  return { file, line: 1, column: 1 };
}

/** Where a finding about a whole run is put. */
export function atConfig({ configDir, rules }: Inventory): Place {
  return wholeFile(path.posix.join(configDir, rules.configFile ?? ''));
}
