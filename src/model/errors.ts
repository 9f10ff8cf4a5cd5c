export type ErrorCode = 'usage' | 'config' | 'playwright' | 'io' | 'agent';

/** A mistake in the user's arguments, configuration or installation, or an agent's failure. Fit to show as it is. */
export class LeafproofError extends Error {
  override readonly name = 'LeafproofError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  /** A program may load both the ESM and the CommonJS build, and each has its own copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: subclasses inherit this method, and keep the usual test.
    if (this !== LeafproofError) return super[Symbol.hasInstance](value);
    return value instanceof Error && value.name === 'LeafproofError';
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
