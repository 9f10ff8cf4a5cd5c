import { groupBy } from './collections.js';
import type { Run } from './evidence.js';
import { escapeRegExp } from './text.js';

const PROJECT_FILTER = '--project=';

/** Shards, projects and browsers divide a suite in known ways. Any other filter may have hidden a test that only that run had. */
export function sawEveryTest({ selection }: Run): boolean {
  return selection.filters.every((filter) => /^--(project|browser|repeat-each|no-deps)\b/.test(filter));
}

export function projectsNamedBy({ selection }: Run): string[] {
  return selection.filters
    .filter((filter) => filter.startsWith(PROJECT_FILTER))
    .map((filter) => filter.slice(PROJECT_FILTER.length));
}

const MOST_SINGLE_FILTERS = 100;
const SEPARATOR = '[\\\\/]';
const PATH_START = `(^|${SEPARATOR})`;
const PATH_END = `($|${SEPARATOR})`;

/**
 * Playwright takes a file filter as a regular expression over absolute paths. It tries each on each file, so many
 * paths get one for each folder.
 */
export function pathFilters(files: string[]): string[] {
  const literal = (text: string): string => escapeRegExp(text).replaceAll('/', SEPARATOR);
  const filterOf = (pattern: string): string => PATH_START + pattern + PATH_END;
  if (files.length <= MOST_SINGLE_FILTERS) return files.map(literal).map(filterOf);
  return [...groupBy(files, (file) => [file.slice(0, file.lastIndexOf('/') + 1)])].map(([folder, own]) =>
    filterOf(`${literal(folder)}(${own.map((file) => literal(file.slice(folder.length))).join('|')})`),
  );
}

/** A filter from `pathFilters` as the path that the user gave, and any other as it is. */
export function readableFilter(filter: string): string {
  if (!filter.startsWith(PATH_START) || !filter.endsWith(PATH_END)) return filter;
  return filter.slice(PATH_START.length, -PATH_END.length).replaceAll(SEPARATOR, '/').replace(/\\(.)/g, '$1');
}
