import path from 'node:path';
import { checkout } from '../../support/project.js';

/** A run's id, or that of a result or a step. */
const RANDOM_ID = /\b([0-9a-f]{8}-[0-9a-f-]{27}|[0-9a-f]{32})\b/g;

/**
 * A run's data with fixed folders, times and ids. A seed picks bytes and fields by their position, so it picks the same
 * ones each time only if the data is the same.
 */
export function steadied(data: unknown, root: string, hour: number) {
  const ids = new Map<string, string>();
  function numbered(id: string) {
    if (!ids.has(id)) ids.set(id, `id-${hour}-${ids.size}`);
    return ids.get(id);
  }
  const text = JSON.stringify(data)
    .replaceAll(root, '/ci/project')
    .replaceAll(process.execPath, '/ci/node')
    .replaceAll(path.resolve(checkout), '/ci/leafproof')
    .replace(RANDOM_ID, numbered);
  // Later than the project's files, which would otherwise outdate a report.
  const start = new Date(Date.UTC(2100, 0, 1, hour));
  return JSON.parse(text, (key, value) => {
    if (key === 'startedAt' || key === 'startTime') return typeof value === 'number' ? +start : start.toISOString();
    if (key === 'commit') return '0'.repeat(40);
    if (key === 'userAgent') return 'Playwright';
    return key === 'duration' && value >= 0 ? 1 : value;
  });
}
