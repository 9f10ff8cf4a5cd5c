import type { Finding, Verdict } from '../model/verdict.js';

export type Place = Pick<Finding, 'file' | 'line' | 'column' | 'declaredIn' | 'titlePath'>;

const FAILURES: Record<NonNullable<Verdict['failure']>, string> = {
  'tests-failed': 'Tests failed',
  'not-proven': 'Not every test is proven',
  'could-not-measure': 'The run could not be measured',
};

export function formatNumber(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** A finding on a whole file or run carries 1:1 only because every finding has a position. */
export function hasPosition(place: Place): boolean {
  return place.titlePath !== undefined || place.line > 1 || place.column > 1;
}

/** `file:line:column › suite › title`, led by the spec file when the test is declared in another. */
export function placeName(place: Place): string {
  if (!hasPosition(place)) return place.file;
  const position = `${place.declaredIn ?? place.file}:${place.line}:${place.column}`;
  return [...(place.declaredIn ? [place.file] : []), position, ...(place.titlePath ?? [])].join(' › ');
}

/** `[chromium, webkit]`, or nothing for the one unnamed project of a config that lists none. */
export function projectList(projects: string[] = []): string {
  return projects.some(Boolean) ? `[${projects.map((project) => project || '(unnamed)').join(', ')}]` : '';
}

/** The verdict in one sentence, to follow its outcome. */
export function resultSentence({ outcome, failure, counts, findings }: Verdict): string {
  const errors = findings.filter((finding) => finding.severity === 'error').length;
  const tally = [
    `${formatNumber(counts.proven)} of ${plural(counts.owed, 'test')} proven${outcome === 'red-verified' ? ' red' : ''}`,
    errors > 0 && plural(errors, 'error'),
    findings.length > errors && plural(findings.length - errors, 'warning'),
    counts.waived > 0 && `${formatNumber(counts.waived)} waived by settings`,
    counts.excluded > 0 && `${plural(counts.excluded, 'file')} excluded`,
  ];
  return `${failure ? `${FAILURES[failure]}: ` : ''}${tally.filter(Boolean).join(', ')}`;
}
