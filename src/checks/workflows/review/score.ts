// TEA's rules for a review, and its arithmetic.
import { distinct } from '../../../model/collections.js';

/** The rules that each worker judges, by TEA's names. The first letter gives the severity. */
export const DIMENSIONS = {
  determinism: {
    C1: 'Skipped without a reason',
    C2: 'Focused test',
    C3: 'Assertion that cannot fail',
    C4: 'No assertion',
    C6: 'Unreachable assertion',
    H1: 'Fixed sleep',
    H2: 'The real clock governs an expiry',
    H3: 'Assertion that may not count',
    H10: 'Checks only type or presence',
  },
  isolation: { C5: 'Checks only its own mock', H4: 'Shared state that is never reset', M4: 'Tests in no group' },
  maintainability: {
    M2: 'One payload written out three times',
    M3: 'Three unrelated subjects in one test',
    M5: 'Raw event in place of a user action',
    M7: 'Nested more than three deep',
    L1: 'Fragile selector',
    L2: 'No priority marker, where most other specs have them',
    L3: 'No test id or role, where most other specs use them',
    L5: 'Title names the implementation, unlike most other specs',
    L6: 'Unexplained literal',
    L7: 'Assertion style differs from most other specs',
  },
  performance: { H5: 'Over 1,000 lines', M1: 'Navigates before it intercepts or awaits the data', M6: 'Missing await' },
};
const { determinism, isolation, maintainability, performance } = DIMENSIONS;
export const RULES = { ...determinism, ...isolation, ...maintainability, ...performance };
export type Row = keyof typeof RULES;

export interface Violation {
  file: string;
  line: number;
  row: Row;
  description: string;
  suggestion?: string;
  code_snippet?: string;
}

const SEVERITIES = {
  C: { severity: 'Critical', cost: 10, cap: 69 },
  H: { severity: 'High', cost: 5, cap: 79 },
  M: { severity: 'Medium', cost: 2, cap: 89 },
  L: { severity: 'Low', cost: 1, cap: 99 },
};
const weightOf = ({ row }: Violation): typeof SEVERITIES.C => SEVERITIES[row[0] as keyof typeof SEVERITIES];

export interface Score {
  score: number;
  grade: string;
  recommendation: 'Block' | 'Request Changes' | 'Approve with Comments' | 'Approve';
  violations: (Violation & { severity: string })[];
}

/** Of two reports of one violation, the later is kept. */
export function scoreOf(reported: Violation[]): Score {
  const found = distinct(reported, ({ file, line, row }) => JSON.stringify([file, row, row === 'H5' || line]));
  const weights = found.map(weightOf);
  const cap = weights.reduce((least, each) => Math.min(least, each.cap), 100);
  const score = Math.max(
    0,
    Math.min(
      cap,
      weights.reduce((left, { cost }) => left - cost, 100),
    ),
  );
  const mild = found.length > 0 ? 'Approve with Comments' : 'Approve';
  const severe = cap === SEVERITIES.C.cap ? 'Block' : 'Request Changes';
  const violations = found
    .sort((a, b) => weightOf(b).cost - weightOf(a).cost || a.file.localeCompare(b.file, 'en') || a.line - b.line)
    .map((each) => ({ ...each, severity: weightOf(each).severity }));
  const grade = 'ABCD'[[90, 80, 70, 60].findIndex((least) => score >= least)] ?? 'F';
  return { score, grade, recommendation: cap <= SEVERITIES.H.cap || score < 70 ? severe : mild, violations };
}
