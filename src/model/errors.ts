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
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
