import type { LeafIdentity } from './identity.js';

/** Location alone is no identity: the tests of a loop share one. */
export function leafKey({ file, declaredIn, line, column, titlePath }: LeafIdentity): string {
  return JSON.stringify([file, declaredIn, line, column, titlePath]);
}

export function identityOf({ file, declaredIn, line, column, titlePath }: LeafIdentity): LeafIdentity {
  return { file, titlePath, line, column, ...(declaredIn && { declaredIn }) };
}

/** `file › suite › title`, or the file alone. */
export function fullTitle({ file, titlePath = [] }: { file: string; titlePath?: string[] }): string {
  return [file, ...titlePath].join(' › ');
}

/** What stays the same when a test moves within its file. Playwright allows one such title path in a file. */
export function titleKey({ file, titlePath }: Pick<LeafIdentity, 'file' | 'titlePath'>): string {
  return JSON.stringify([file, titlePath]);
}
