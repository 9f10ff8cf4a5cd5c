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

/** Puts a test's finding at a place in its body or in a helper. Its `file` stays the spec. */
export function shownAt(spec: string, { file, line, column }: Place): Pick<Finding, 'line' | 'column' | 'declaredIn'> {
  return { line, column, declaredIn: file === spec ? undefined : file };
}

export function positionName({ file, line, column }: Place): string {
  return `${file}:${line}:${column}`;
}

/** Where a finding about a whole run is put. */
export function atConfig({ configDir, rules }: Inventory): Place {
  return wholeFile(path.posix.join(configDir, rules.configFile ?? ''));
}
