import fs from 'node:fs';
import path from 'node:path';
import type { Run } from '../../model/evidence.js';
import type { Rules } from '../../model/rules.js';

/** The checkout that a report is read into. */
export interface LocalCheckout {
  root: string;
  configDir: string;
  rules: Rules;
}

/** What a report says of the machine that made it. Paths are absolute there, with `/`. */
export interface ReportOrigin {
  rootDir: string;
  /** Null if the run had no config, and undefined if the report does not say. */
  configFile?: string | null;
  version?: string;
}

export const NO_HASHES = 'holds no source hashes, so edits made since the run can go unnoticed.';

export function slashed(file: string): string {
  return file.replaceAll('\\', '/');
}

export function isAbsoluteAnywhere(file: string): boolean {
  return path.win32.isAbsolute(file);
}

/** The path from `base` to `file`, both of another machine. */
export function relativeThere(base: string, file: string): string {
  return isAbsoluteAnywhere(file) ? path.posix.relative(`/${slashed(base)}`, `/${slashed(file)}`) : slashed(file);
}

/** Where a file that the report names lies in this checkout. */
export function localPath(file: string, origin: ReportOrigin, { configDir, rules }: LocalCheckout): string {
  return path.resolve(configDir, rules.rootDir, relativeThere(origin.rootDir, file));
}

/** The config's name as evidence gives it. A namesake of this config gets its whole path, so that it is foreign. */
function configNameOf({ configFile, rootDir }: ReportOrigin, { root, configDir, rules }: LocalCheckout): string | null {
  if (configFile === undefined) return rules.configFile;
  if (configFile === null) return null;
  const { dir, base } = path.posix.parse(configFile);
  if (base !== rules.configFile) return base;
  const isSibling =
    dir !== slashed(configDir) && `${dir}/`.startsWith(`${slashed(root)}/`) && fs.existsSync(configFile);
  return isSibling || (relativeThere(dir, rootDir) || '.') !== rules.rootDir ? configFile : base;
}

export type ReportedRun = Pick<Run, 'id' | 'startedAt' | 'status' | 'selection' | 'errors' | 'executions'> &
  Pick<Run, 'snapshotOption'> &
  Required<Pick<Run, 'importedFrom' | 'limits'>>;

/** Completes what a report gives with this checkout's rules. Columns depend on the version that made the report. */
export function importedRun(reported: ReportedRun, origin: ReportOrigin, checkout: LocalCheckout): Run {
  const { rules } = checkout;
  return {
    format: 'leafproof-evidence',
    version: 1,
    configFile: configNameOf(origin, checkout),
    rules: { ...rules, playwrightVersion: origin.version || rules.playwrightVersion },
    // The files that were loaded are known; their text is not.
    sources: Object.fromEntries(reported.executions.map(({ file }) => [file, ''])),
    outputs: [],
    changedDuringRun: [],
    ...reported,
  };
}
