import type { Verdict } from '../model/verdict.js';

/** The fields that may quote an error, a program's output or source. Titles and paths identify tests, so they stay. */
const FREE_TEXT = new Set(['message', 'cause', 'detail', 'assertion']);

/** A copy to show. Evidence from another machine, or a build's output, may quote a secret of this one. */
export function redactVerdict(verdict: Verdict, redact: (text: string) => string): Verdict {
  const redactFields = <Fields extends object>(fields: Fields): Fields => {
    const entries = Object.entries(fields).map(([name, value]) => [
      name,
      FREE_TEXT.has(name) && typeof value === 'string' ? redact(value) : value,
    ]);
    return Object.fromEntries(entries);
  };
  const { findings, notes, scaffolds } = verdict;
  return {
    ...verdict,
    findings: findings.map(redactFields),
    notes: notes.map(redact),
    ...(scaffolds && { scaffolds: scaffolds.map(redactFields) }),
  };
}
