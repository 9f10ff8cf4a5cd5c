import type { Run } from './evidence.js';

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
