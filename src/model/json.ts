/** Parses a JSON file as editors save it: the decoder drops a byte order mark. */
export function parseJson(bytes: Uint8Array): unknown {
  return JSON.parse(new TextDecoder().decode(bytes));
}

/** A zod error as one line that names the first wrong field. */
export function describeMismatch({ issues: [issue] }: { issues: { path: PropertyKey[]; message: string }[] }): string {
  return [issue?.path.join('.'), issue?.message].filter(Boolean).join(': ');
}
