import type { Excluded } from '../model/inventory.js';
import { placeName, type TitledPlace } from '../model/leaf.js';
import { formatNumber, inertLine } from '../model/text.js';
import { paint, type Screen } from './screen.js';
import { excludedName, projectList } from './wording.js';

/** Lines that belong together. A blank line separates one block from the next. */
export type Block = string[];

export function joinBlocks(blocks: Block[]): string {
  const paragraphs = blocks.filter((block) => block.length > 0).map((block) => block.join('\n'));
  return `${paragraphs.join('\n\n')}\n`;
}

export function indent(block: Block): Block {
  return block.map((line) => (line ? `  ${line}` : line));
}

export function placeLine(place: TitledPlace & { projects?: string[] }, screen: Screen): string {
  const name = inertLine(placeName(place));
  const projects = inertLine(projectList(place.projects));
  return projects ? `${name} ${paint(screen, 'dim', projects)}` : name;
}

export function excludedBlock(excluded: Excluded[], screen: Screen, limit = excluded.length): Block {
  if (excluded.length === 0) return [];
  const lines = excluded.slice(0, limit).map(excludedName).map(inertLine);
  if (excluded.length > limit)
    lines.push(paint(screen, 'dim', `… and ${formatNumber(excluded.length - limit)} more (leafproof scope lists all)`));
  return [paint(screen, 'bold', 'Excluded on purpose'), ...indent(lines)];
}
