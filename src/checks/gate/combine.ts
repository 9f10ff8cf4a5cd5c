import { titleKey } from '../../model/leaf.js';
import type { Problem } from '../../model/problem.js';
import type { Finding, Verdict } from '../../model/verdict.js';
import { KINDS } from '../../reconcile/kinds.js';
import { settle, staticVerdict, withProblems } from '../../reconcile/verdict.js';

export function short(commit: string): string {
  return commit.slice(0, 7);
}

/** `run`, if there was one, with `problems` added. Every finding says that it is about `commit`. */
export function verdictAt(commit: string, problems: Problem[], run: Verdict = staticVerdict([])): Verdict {
  const verdict = withProblems(run, problems, {});
  const placed = (finding: Finding): Finding => ({
    ...finding,
    commit,
    message: `At ${short(commit)}: ${finding.message}`,
    cause: [`at commit ${short(commit)}`, finding.cause].filter(Boolean).join(': '),
  });
  return { ...verdict, findings: verdict.findings.map(placed) };
}

/** One verdict for checks in the order of the history. A test's fault is shown where it first appeared. */
export function combine(parts: Verdict[], success: Verdict['outcome']): Verdict {
  const first = new Map<string, Finding>();
  for (const finding of parts.flatMap(({ findings }) => findings)) {
    const { kind, file, titlePath, message } = finding;
    const key = JSON.stringify([kind, file, titlePath ?? message]);
    if (!first.has(key)) first.set(key, finding);
  }
  const findings = [...first.values()];
  const faulty = new Set(
    findings.flatMap(({ severity, file, titlePath }) =>
      severity === 'error' && titlePath ? [titleKey({ file, titlePath })] : [],
    ),
  );
  const rows = new Map(parts.flatMap(({ tests }) => tests).map((row) => [titleKey(row), row]));
  const proven = [...rows.keys()].filter((key) => !faulty.has(key)).length;
  const executions = parts.reduce((sum, { counts }) => sum + counts.executions, 0);
  return settle(
    {
      version: 1,
      counts: { owed: rows.size, proven, executions, waived: 0, excluded: 0 },
      findings,
      tests: [...rows.values()],
      accepted: [],
      scaffolds: parts.flatMap(({ scaffolds = [] }) => scaffolds),
      excluded: [],
      notes: [...new Set(parts.flatMap(({ notes }) => notes))],
    },
    success,
  );
}

/** Other commits may drop a test on purpose. That is for `diff` to judge, so the gate only says that it happened. */
export function notesOnLosses(losses: Problem[], { findings }: Verdict): string[] {
  const keyOf = ({ file, titlePath = [] }: Problem | Finding): string => titleKey({ file, titlePath });
  const lost = new Set(losses.filter(({ kind }) => KINDS[kind].severity === 'error').map(keyOf));
  for (const finding of findings) lost.delete(keyOf(finding));
  const note = `Tests that other commits removed, parked or weakened: ${lost.size}. Judge them with leafproof diff.`;
  return lost.size > 0 ? [note] : [];
}
