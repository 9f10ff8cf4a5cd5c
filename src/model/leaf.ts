import type { LeafIdentity } from './identity.js';
import type { Finding } from './verdict.js';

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

export type TitledPlace = Pick<Finding, 'file' | 'line' | 'column' | 'declaredIn' | 'titlePath'>;

/** A finding on a whole file or run carries 1:1 only because every finding has a position. */
export function hasPosition(place: TitledPlace): boolean {
  return place.titlePath !== undefined || place.line > 1 || place.column > 1;
}

/** `file:line:column › suite › title`, led by the spec file when the test is declared in another. */
export function placeName(place: TitledPlace): string {
  if (!hasPosition(place)) return place.file;
  const position = `${place.declaredIn ?? place.file}:${place.line}:${place.column}`;
  return [...(place.declaredIn ? [place.file] : []), position, ...(place.titlePath ?? [])].join(' › ');
}
