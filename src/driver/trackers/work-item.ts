/** The name under which leafproof claims a sub-issue. */
export const ACTOR = 'leafproof';

export interface SubIssue {
  id: string;
  title: string;
  description: string;
  kind: 'red' | 'green' | 'other';
  /** The title without its RED or GREEN prefix. */
  behavior: string;
  status: 'open' | 'in_progress' | 'closed';
  /** All of them: closed or not, also outside the work item. */
  blockers: string[];
  /** The blockers that are not closed. */
  needs: string[];
  /** `bd ready` leaves it out or, in a plan, some blocker is not closed. */
  isBlocked: boolean;
  claimedBy?: string;
  scenarios: string[];
}

export interface WorkItem {
  title: string;
  type: 'assign_scenarios' | 'request_bugfix' | 'request_maintenance';
  /** Playwright tags. */
  scenarios: string[];
  subIssues: SubIssue[];
}

const PREFIX = /^\s*(?:(red|green)\s*:|\[(red|green)\]\s*:?|test\((red)\):|feat\((green)\):)/i;

export function kindAndBehavior(title: string): Pick<SubIssue, 'kind' | 'behavior'> {
  const [prefix = '', ...words] = PREFIX.exec(title) ?? [];
  const kind = (words.find(Boolean)?.toLowerCase() ?? 'other') as SubIssue['kind'];
  return { kind, behavior: title.slice(prefix.length).trim() };
}

export type StoredIssue = Omit<SubIssue, 'kind' | 'behavior' | 'needs' | 'isBlocked'> & {
  /** The store's own answer, which overrules the blockers. */
  isReady?: boolean;
};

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
  closeGroups?(): Promise<void>;
  /** `in_progress` claims the issue, and `open` also clears the claim. */
  setStatus(id: string, status: SubIssue['status']): Promise<void>;
  create(title: string, blockers: string[]): Promise<string>;
}
