import type { CommitEntry } from '../../host/branches.js';
import type { SubIssue } from '../trackers/work-item.js';

type Named = Pick<SubIssue, 'kind' | 'behavior'>;

const PREFIXES = { red: 'test(red): ', green: 'feat(green): ', other: '' };

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** The subject of the commit that finishes a sub-issue. */
export function subjectOf({ kind, behavior }: Named): string {
  return `${PREFIXES[kind]}${oneLine(behavior)}`;
}

/** As for the gate, letter case and spacing do not count. */
export function isNamedAfter({ subject }: Pick<CommitEntry, 'subject'>, issue: Named): boolean {
  return subject.toLowerCase() === subjectOf(issue).toLowerCase();
}

export function findSubIssue(subIssues: SubIssue[], named: Named): SubIssue | undefined {
  const subject = subjectOf(named);
  return subIssues.find((issue) => issue.kind === named.kind && isNamedAfter({ subject }, issue));
}

export const redOf = ({ behavior }: Named): Named => ({ kind: 'red', behavior });
