import { groupBy } from './grouping.js';
import { escapeRegExp } from './regexp.js';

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
