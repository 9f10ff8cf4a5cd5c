import path from 'node:path';
import type { FullConfig } from '@playwright/test/reporter';
import { holds } from '../model/paths.js';

const REPORT_FOLDERS = ['playwright-report', 'blob-report'];

/** The files and folders that Playwright and its reporters write. Some projects commit them; none is source. */
export function outputsOf(config: FullConfig, configDir: string): string[] {
  const named = config.reporter.flatMap(([, options]) => [
    options?.outputFile,
    options?.outputFolder,
    options?.outputDir,
  ]);
  const outputs = [...config.projects.map(({ outputDir }) => outputDir), ...REPORT_FOLDERS, ...named]
    .filter((output) => typeof output === 'string')
    .map((output) => path.resolve(configDir, output));
  // A reporter may be told to write into the project's own folder.
  return [...new Set(outputs)].filter((output) => !holds(output, configDir));
}
