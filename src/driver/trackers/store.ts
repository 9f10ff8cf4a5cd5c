import type { SubIssue, WorkItem } from './work-item.js';

export type StoredIssue = Omit<SubIssue, 'kind' | 'behavior' | 'needs' | 'isBlocked'>;

export interface StoredWork extends Pick<WorkItem, 'title' | 'scenarios'> {
  type?: WorkItem['type'];
  subIssues: StoredIssue[];
  /** Issues outside the work item, which may block its sub-issues. */
  others: StoredIssue[];
}

/** Where one work item is kept. Calls come one at a time, and only for changes that are allowed. */
export interface Store {
  file?: string;
  read(): Promise<StoredWork>;
  /** False if someone else was quicker. */
  claim(id: string): Promise<boolean>;
  /** Makes the issue open and unclaimed. */
  open(id: string): Promise<void>;
  close(id: string): Promise<void>;
  create(title: string, blockers: string[]): Promise<string>;
}
