import { placeName } from '../model/leaf.js';
import { inertLine } from '../model/text.js';
import type { Finding, Verdict } from '../model/verdict.js';
import { type Block, excludedBlock, indent, joinBlocks, placeLine } from './blocks.js';
import { excerptOf } from './excerpt.js';
import { GATE_COLUMNS, gateRows } from './gate-table.js';
import { scaffoldsBlock } from './red-scaffolds.js';
import { paint, type Screen } from './screen.js';
import { type FindingGroup, groupFindings, groupTitle, moreFindings, resultSentence } from './wording.js';

const MAX_EXCLUDED = 5;
const GATE_COLUMN_WIDTH = 20;

/** The verdict for a person. The result comes last, where a terminal or a CI log leaves the eye. */
export function renderVerdict(verdict: Verdict, screen: Screen): string {
  return joinBlocks([
    scaffoldsBlock(verdict, screen),
    criteriaBlock(verdict, screen),
    ...groupFindings(verdict.findings).map((group) => groupBlock(group, screen)),
    gateBlock(verdict, screen),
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

function gateBlock(verdict: Verdict, screen: Screen): Block {
  const pad = (cell: string): string => cell.padEnd(GATE_COLUMN_WIDTH);
  const lines = gateRows(verdict).flatMap(({ meaning, tone, results, test, detail }) => [
    paint(screen, tone, pad(meaning)) + results.map(pad).join('') + inertLine(test),
    ...indent(detail ? [paint(screen, 'dim', inertLine(detail))] : []),
  ]);
  return lines.length > 0 ? [paint(screen, 'bold', GATE_COLUMNS.map(pad).join('').trimEnd()), ...lines] : [];
}

const TEXT_WIDTH = 44;

/** The criterion × test table of --story: one row for each test of each criterion. */
function criteriaBlock({ criteria }: Verdict, screen: Screen): Block {
  if (!criteria) return [];
  const labels = criteria.map(({ id, text }) => {
    const characters = [...inertLine(text)];
    return `${id}  ${characters.length > TEXT_WIDTH ? `${characters.slice(0, TEXT_WIDTH - 1).join('')}…` : characters.join('')}`;
  });
  const width = labels.reduce((widest, label) => Math.max(widest, label.length), 'Criterion'.length);
  const rows = criteria.flatMap(({ tests }, index) => {
    const cells = tests.map(
      (test) =>
        `${test.proven ? paint(screen, 'green', '✓') : paint(screen, 'red', '✗')} ${inertLine(placeName(test))}`,
    );
    return (cells.length > 0 ? cells : [`${paint(screen, 'red', '✗')} no test`]).map(
      (cell, row) => `${(row === 0 ? (labels[index] ?? '') : '').padEnd(width)}  ${cell}`,
    );
  });
  return [paint(screen, 'bold', `${'Criterion'.padEnd(width)}  Test`), ...rows];
}
