import { codeFrameColumns } from '@babel/code-frame';
import { memoize } from '../model/collections.js';
import { hasPosition, type TitledPlace } from '../model/leaf.js';
import { positionName } from '../model/problem.js';
import { inertLine, inertLines, plural, shorten } from '../model/text.js';
import type { Finding } from '../model/verdict.js';
import { paint, type Screen } from './screen.js';

const MAX_WIDTH = 160;

const readers = new WeakMap<Screen, (file: string) => string[]>();

/** One file may have thousands of frames, so a screen reads it once. */
export function sourceLines(file: string, screen: Screen): string[] {
  const read =
    readers.get(screen) ?? memoize((name) => screen.readSource(name)?.split(/\r\n|[\n\r\u2028\u2029]/) ?? []);
  readers.set(screen, read);
  return read(file);
}

export function shownLine(line: string, screen: Screen): string {
  return inertLine(shorten(screen.redact?.(line) ?? line, MAX_WIDTH));
}

/** The source around a place, or no lines if it has no position or the file no longer reaches it. */
export function codeFrame(place: TitledPlace, screen: Screen): string[] {
  if (!hasPosition(place)) return [];
  const lines = sourceLines(place.declaredIn ?? place.file, screen);
  const marked = lines[place.line - 1];
  if (marked === undefined) return [];

  const startLine = Math.max(place.line - 1, 1);
  const excerpt = lines.slice(startLine - 1, place.line + 1).map((line) => shownLine(line, screen));
  // Escaping lengthens the text before the marker.
  const column = place.column > MAX_WIDTH ? 0 : inertLine(marked.slice(0, place.column - 1)).length + 1;
  const options = { startLine, forceColor: screen.color };
  return codeFrameColumns(excerpt.join('\n'), { start: { line: place.line, column } }, options).split('\n');
}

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
  const related = (finding.related ?? [])
    .slice(0, MAX_PLACES)
    .flatMap((place) => [inertLine(`${place.label}: ${positionName(place)}`), ...codeFrame(place, screen)]);
  return pointsAtCode(finding) ? [...codeFrame(finding, screen), ...related] : [];
}

export function detailLines({ detail, related = [], projects = [''] }: Finding, screen: Screen): string[] {
  const lines = detail ? inertLines(detail) : [];
  // Each failed assertion and each project may have values of its own.
  const limit = MAX_DETAIL_LINES * (related.length + Math.max(projects.length, 1));
  if (lines.length <= limit) return lines;
  const more = `… and ${plural(lines.length - limit, 'more line')}`;
  return [...lines.slice(0, limit), paint(screen, 'dim', more)];
}
