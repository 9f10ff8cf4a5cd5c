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
  /** Some blocker is not closed. */
  isBlocked: boolean;
  claimedBy?: string;
  scenarios: string[];
}

export interface WorkItem {
  id: string;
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
