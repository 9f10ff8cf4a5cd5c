import type { Finding } from '../verdict.js';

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
