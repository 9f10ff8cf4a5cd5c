/** Each is far above what real suites need. docs/limits.md lists them. */
export const LIMITS = {
  steps: 5_000_000,
  callDepth: 250,
  stringLength: 5_000_000,
  arrayLength: 500_000,
  leaves: 50_000,
  titleLength: 10_000,
  fileLength: 20_000_000,
  regexMilliseconds: 1000,
};

/** Ends a reading. The interpreted code cannot catch it. */
export class LimitExceeded extends Error {}

export function checkSize(size: number, limit: 'stringLength' | 'arrayLength'): void {
  if (size <= LIMITS[limit]) return;
  const what = limit === 'stringLength' ? 'a string' : 'an array';
  throw new LimitExceeded(`it builds ${what} longer than ${LIMITS[limit]}`);
}
