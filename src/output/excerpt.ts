import { inertLines } from '../model/text/inert.js';
import { hasPosition } from '../model/text/place-name.js';
import type { Finding } from '../model/verdict.js';
import { codeFrame } from './code-frame.js';
import { paint } from './paint.js';
import type { Screen } from './screen.js';
import { plural } from './wording.js';

const MAX_PLACES = 5;
const MAX_EXPLAINED_PLACES = 10;
const MAX_DETAIL_LINES = 20;

/** The part of a group that is worth a reader's time. */
export interface Excerpt {
  shown: { finding: Finding; explanation: string[] }[];
  hidden: Finding[];
}

export function haveOwnDetails(findings: Finding[]): boolean {
  return findings.some(({ detail }) => detail !== findings[0]?.detail);
}

/** Findings with their own details are explained one by one. Otherwise the first stands for the rest. */
export function excerptOf(findings: Finding[], screen: Screen): Excerpt {
  const explainEach = haveOwnDetails(findings);
  const shown = findings.slice(0, explainEach ? MAX_EXPLAINED_PLACES : MAX_PLACES).map((finding, index) => ({
    finding,
    explanation: explainEach || index === 0 ? [...frameOf(finding, screen), ...detailLines(finding, screen)] : [],
  }));
  return { shown, hidden: findings.slice(shown.length) };
}

/** A removed test's position is in the merge base. Today's file has other code there. */
export function pointsAtCode(finding: Finding): boolean {
  return hasPosition(finding) && finding.kind !== 'removed';
}

export function frameOf(finding: Finding, screen: Screen): string[] {
  return pointsAtCode(finding) ? codeFrame(finding, screen) : [];
}

export function detailLines({ detail }: Finding, screen: Screen): string[] {
  const lines = detail ? inertLines(detail) : [];
  if (lines.length <= MAX_DETAIL_LINES) return lines;
  const more = `… and ${plural(lines.length - MAX_DETAIL_LINES, 'more line')}`;
  return [...lines.slice(0, MAX_DETAIL_LINES), paint(screen, 'dim', more)];
}
