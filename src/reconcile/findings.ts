import type { Problem } from '../model/problem.js';
import type { Finding } from '../model/verdict.js';
import { KINDS } from './kinds.js';

const KIND_ORDER = new Map(Object.keys(KINDS).map((kind, index) => [kind, index]));

function messageOf({ kind, titlePath, projects, cause, detail }: Problem): string {
  const named = projects?.filter(Boolean) ?? [];
  const subject = [KINDS[kind].summary, titlePath && `"${titlePath.join(' › ')}"`].filter(Boolean).join(': ');
  const reasons = [cause, detail?.split('\n', 1)[0]].filter(Boolean);
  return [named.length > 0 ? `${subject} [${named.join(', ')}]` : subject, ...reasons]
    .join('; ')
    .replace(/\s+/g, (space) => (/[\r\n]/.test(space) ? ' ' : space));
}

/** Gives a problem its words. */
export function findingOf(problem: Problem, severity: Finding['severity']): Finding {
  const { kind, alwaysError: _alwaysError, remedy = KINDS[kind].remedy, ...rest } = problem;
  const finding = { kind, severity, ...rest, message: messageOf(problem), remedy };
  if (problem.commit === undefined) return finding;
  const commit = problem.commit.slice(0, 7);
  const cause = [`at commit ${commit}`, problem.cause].filter(Boolean).join(': ');
  return { ...finding, message: `At ${commit}: ${finding.message}`, cause };
}

/** By kind, then by place. */
export function compareFindings(a: Finding, b: Finding): number {
  const byKind = (KIND_ORDER.get(a.kind) ?? 0) - (KIND_ORDER.get(b.kind) ?? 0);
  if (byKind !== 0) return byKind;
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.line - b.line || a.column - b.column;
}
