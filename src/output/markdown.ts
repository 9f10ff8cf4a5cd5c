import { placeName } from '../model/leaf.js';
import { code, codeBlock, prose, tableRow } from '../model/markdown.js';
import { formatNumber, shorten } from '../model/text.js';
import type { Verdict } from '../model/verdict.js';
import { type Block, indent } from './blocks.js';
import { excerptOf } from './excerpt.js';
import { GATE_COLUMNS, GATE_TITLE, gateRows } from './gate-table.js';
import { scaffoldLines } from './red-scaffolds.js';
import type { Screen } from './screen.js';
import {
  acceptedName,
  excludedName,
  type FindingGroup,
  groupFindings,
  groupTitle,
  moreFindings,
  placeWithProjects,
  resultSentence,
} from './wording.js';

/** A pull request comment holds 65,536 characters. */
const MAX_BYTES = 60_000;
const MAX_LISTED = 20;
/** The table comes before the findings, and must leave room for them. */
const MAX_GATE_ROWS = 50;
const MAX_CELL_LENGTH = 250;
/** A note may name thousands of files, and must leave room for the findings. */
const MAX_NOTE_LENGTH = 2_000;
const CUT_NOTICE = '\n… cut for length. The HTML and JSON formats hold everything.\n';

export function renderMarkdown(verdict: Verdict, screen: Screen): string {
  return markdownWithin(MAX_BYTES, verdict, screen);
}

/** The result comes first, so that it survives any cut. */
export function markdownWithin(maxBytes: number, verdict: Verdict, screen: Screen): string {
  let text = `## leafproof: ${verdict.outcome.toUpperCase()}\n\n${resultSentence(verdict)}\n`;
  let room = maxBytes - Buffer.byteLength(text + CUT_NOTICE);
  for (const piece of pieces(verdict, screen)) {
    const addition = `${piece.join('\n')}\n`;
    room -= Buffer.byteLength(addition);
    if (room < 0) return text + CUT_NOTICE;
    text += addition;
  }
  return text;
}

/** The document in pieces, after any of which it may end. */
function* pieces(verdict: Verdict, screen: Screen): Generator<Block> {
  const { notes, findings, criteria, scaffolds = [], accepted, excluded } = verdict;
  for (const note of notes) yield ['', `**Note:** ${prose(shorten(note, MAX_NOTE_LENGTH))}`];
  yield* gatePieces(verdict);
  for (const group of groupFindings(findings)) yield* groupPieces(group, screen);

  if (criteria) yield ['', '### Acceptance criteria', '', '| Criterion | Text | Test |', '| --- | --- | --- |'];
  for (const { id, text, tests } of criteria ?? []) {
    const cells = tests.map((test) => `${test.proven ? '✓' : '✗'} ${code(placeName(test))}`);
    yield [tableRow([code(id), prose(text), cells.join('<br>') || '✗ no test'])];
  }

  if (scaffolds.length > 0) yield ['', '### Red scaffolds', ''];
  for (const scaffold of scaffolds) yield item(placeWithProjects(scaffold), scaffoldLines(scaffold));

  yield* list('Accepted by the baseline', accepted.map(acceptedName));
  yield* list('Excluded on purpose', excluded.map(excludedName));
}

function* gatePieces(verdict: Verdict): Generator<Block> {
  const rows = gateRows(verdict);
  if (rows.length > 0) yield ['', `### ${GATE_TITLE}`, '', tableRow(GATE_COLUMNS), '| --- | --- | --- | --- |'];
  for (const { meaning, results, test, detail } of rows.slice(0, MAX_GATE_ROWS)) {
    const lines = (detail ? [test, detail] : [test]).map((line) => code(shorten(line, MAX_CELL_LENGTH)));
    yield [tableRow([meaning, ...results, lines.join('<br>')])];
  }
  if (rows.length > MAX_GATE_ROWS) yield ['', `… and ${formatNumber(rows.length - MAX_GATE_ROWS)} more`];
}

function* groupPieces(group: FindingGroup, screen: Screen): Generator<Block> {
  yield [
    '',
    `### ${group.severity} \`${group.kind}\`: ${groupTitle(group)}`,
    ...(group.cause ? ['', `**Cause:** ${prose(group.cause)}`] : []),
    '',
    `**Remedy:** ${prose(group.remedy)}`,
    '',
  ];
  const { shown, hidden } = excerptOf(group.findings, screen);
  for (const { finding, explanation } of shown) yield item(placeWithProjects(finding), explanation);
  if (hidden.length > 0) yield [`- ${moreFindings(hidden)}`];
}

function* list(heading: string, names: string[]): Generator<Block> {
  if (names.length > 0) yield ['', `### ${heading} (${formatNumber(names.length)})`, ''];
  for (const name of names.slice(0, MAX_LISTED)) yield item(name);
  if (names.length > MAX_LISTED) yield [`- … and ${formatNumber(names.length - MAX_LISTED)} more`];
}

function item(name: string, lines: string[] = []): Block {
  return [`- ${code(name)}`, ...indent(codeBlock(lines))];
}
