import type { Finding, FindingKind } from '../model/verdict.js';
import { KINDS } from '../reconcile/kinds.js';

/** Findings that a reader deals with as one problem. */
export interface FindingGroup {
  kind: FindingKind;
  severity: Finding['severity'];
  heading: string;
  cause: string | undefined;
  remedy: string;
  findings: Finding[];
}

const KIND_ORDER = Object.keys(KINDS);

/** Groups by kind and cause. Errors come before warnings, then kinds in the order of their table. */
export function groupFindings(findings: Finding[]): FindingGroup[] {
  const groups = new Map<string, FindingGroup>();
  for (const finding of findings) {
    const { kind, severity, cause, remedy } = finding;
    const key = JSON.stringify([kind, severity, cause, remedy]);
    const group = groups.get(key) ?? { kind, severity, heading: KINDS[kind].summary, cause, remedy, findings: [] };
    group.findings.push(finding);
    groups.set(key, group);
  }
  return [...groups.values()].sort((a, b) => rank(a) - rank(b));
}

function rank({ kind, severity }: FindingGroup): number {
  return KIND_ORDER.indexOf(kind) + (severity === 'warning' ? KIND_ORDER.length : 0);
}
