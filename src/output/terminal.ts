import type { Finding, Verdict } from '../model/verdict.js';
import { type Block, excludedBlock, indent, joinBlocks, placeLine } from './blocks.js';
import { codeFrame } from './code-frame.js';
import { criteriaBlock } from './criteria-table.js';
import { type FindingGroup, groupFindings } from './groups.js';
import { inertLine, inertLines } from './inert.js';
import { paint } from './paint.js';
import { scaffoldsBlock } from './red-scaffolds.js';
import type { Screen } from './screen.js';
import { formatNumber, plural, resultSentence } from './wording.js';

const MAX_PLACES = 5;
const MAX_EXPLAINED_PLACES = 10;
const MAX_DETAIL_LINES = 20;

/** The verdict for a person. The result comes last, where a terminal or a CI log leaves the eye. */
export function renderVerdict(verdict: Verdict, screen: Screen): string {
  return joinBlocks([
    scaffoldsBlock(verdict, screen),
    criteriaBlock(verdict, screen),
    ...groupFindings(verdict.findings).map((group) => groupBlock(group, screen)),
    excludedBlock(verdict.excluded, screen, MAX_PLACES),
    verdict.notes.map((note) => `${paint(screen, 'cyan', 'Note:')} ${inertLine(note)}`),
    [resultLine(verdict, screen)],
  ]);
}

function groupBlock(group: FindingGroup, screen: Screen): Block {
  const { findings, severity } = group;
  const label = paint(screen, severity === 'error' ? 'red' : 'yellow', `${severity} ${group.kind}:`);
  const count = findings.length > 1 ? ` (${formatNumber(findings.length)})` : '';
  const body = [
    ...placesBlock(findings, screen),
    ...(group.cause ? [`${paint(screen, 'cyan', 'Cause:')} ${inertLine(group.cause)}`] : []),
    `${paint(screen, 'cyan', 'Remedy:')} ${inertLine(group.remedy)}`,
  ];
  return [paint(screen, 'bold', `${label} ${group.heading}${count}`), ...indent(body)];
}

/** Findings with their own details are explained one by one. Otherwise the first stands for the rest. */
function placesBlock(findings: Finding[], screen: Screen): Block {
  const explainEach = findings.some(({ detail }) => detail !== findings[0]?.detail);
  const shown = findings.slice(0, explainEach ? MAX_EXPLAINED_PLACES : MAX_PLACES);
  const lines = shown.flatMap((finding, index) => [
    placeLine(finding, screen),
    ...(explainEach || index === 0 ? indent([...codeFrame(finding, screen), ...detailBlock(finding, screen)]) : []),
  ]);
  const hidden = findings.slice(shown.length);
  if (hidden.length === 0) return lines;
  const files = plural(new Set(hidden.map(({ file }) => file)).size, 'file');
  const more = `… and ${formatNumber(hidden.length)} more in ${files} (--format json lists all)`;
  return [...lines, paint(screen, 'dim', more)];
}

function detailBlock({ detail }: Finding, screen: Screen): Block {
  const lines = detail ? inertLines(detail) : [];
  if (lines.length <= MAX_DETAIL_LINES) return lines;
  const more = `… and ${plural(lines.length - MAX_DETAIL_LINES, 'more line')}`;
  return [...lines.slice(0, MAX_DETAIL_LINES), paint(screen, 'dim', more)];
}

function resultLine(verdict: Verdict, screen: Screen): string {
  const outcome = paint(screen, verdict.outcome === 'failed' ? 'red' : 'green', verdict.outcome.toUpperCase());
  return `${paint(screen, 'bold', outcome)}  ${resultSentence(verdict)}`;
}
