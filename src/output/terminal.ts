import { inertLine } from '../model/text/inert.js';
import type { Finding, Verdict } from '../model/verdict.js';
import { type Block, excludedBlock, indent, joinBlocks, placeLine } from './blocks.js';
import { criteriaBlock } from './criteria-table.js';
import { excerptOf } from './excerpt.js';
import { type FindingGroup, groupFindings } from './groups.js';
import { paint } from './paint.js';
import { scaffoldsBlock } from './red-scaffolds.js';
import type { Screen } from './screen.js';
import { groupTitle, moreFindings, resultSentence } from './wording.js';

const MAX_EXCLUDED = 5;

/** The verdict for a person. The result comes last, where a terminal or a CI log leaves the eye. */
export function renderVerdict(verdict: Verdict, screen: Screen): string {
  return joinBlocks([
    scaffoldsBlock(verdict, screen),
    criteriaBlock(verdict, screen),
    ...groupFindings(verdict.findings).map((group) => groupBlock(group, screen)),
    excludedBlock(verdict.excluded, screen, MAX_EXCLUDED),
    verdict.notes.map((note) => `${paint(screen, 'cyan', 'Note:')} ${inertLine(note)}`),
    [resultLine(verdict, screen)],
  ]);
}

function groupBlock(group: FindingGroup, screen: Screen): Block {
  const { findings, severity } = group;
  const label = paint(screen, severity === 'error' ? 'red' : 'yellow', `${severity} ${group.kind}:`);
  const body = [
    ...placesBlock(findings, screen),
    ...(group.cause ? [`${paint(screen, 'cyan', 'Cause:')} ${inertLine(group.cause)}`] : []),
    `${paint(screen, 'cyan', 'Remedy:')} ${inertLine(group.remedy)}`,
  ];
  return [paint(screen, 'bold', `${label} ${groupTitle(group)}`), ...indent(body)];
}

function placesBlock(findings: Finding[], screen: Screen): Block {
  const { shown, hidden } = excerptOf(findings, screen);
  const lines = shown.flatMap(({ finding, explanation }) => [placeLine(finding, screen), ...indent(explanation)]);
  return hidden.length > 0 ? [...lines, paint(screen, 'dim', moreFindings(hidden))] : lines;
}

function resultLine(verdict: Verdict, screen: Screen): string {
  const outcome = paint(screen, verdict.outcome === 'failed' ? 'red' : 'green', verdict.outcome.toUpperCase());
  return `${paint(screen, 'bold', outcome)}  ${resultSentence(verdict)}`;
}
