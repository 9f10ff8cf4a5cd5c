/** Each is far above what real suites need. docs/reference/limits.md lists them. */
export const LIMITS = {
  steps: 10_000_000,
  megabytes: 160,
  processorSeconds: 10,
  callDepth: 250,
  leaves: 100_000,
  titleLength: 10_000,
  scriptLength: 20_000_000,
  jsonLength: 50_000_000,
  regexMilliseconds: 1000,
  stringLength: 5_000_000,
  longTextLength: 25_000_000,
  arrayLength: 500_000,
  yields: 10_000,
  syntaxDepth: 1000,
};

/** Ends a reading. The interpreted code cannot catch it. */
export class LimitExceeded extends Error {}

/** Stops the making of a value, which is then unknown. The message is a noun phrase. */
export class TooLarge extends LimitExceeded {}

export function checkSize(size: number, limit: 'stringLength' | 'arrayLength'): void {
  if (size <= LIMITS[limit]) return;
  throw new TooLarge(`${limit === 'stringLength' ? 'a string' : 'an array'} longer than ${LIMITS[limit]}`);
}

export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes('call stack');
}
