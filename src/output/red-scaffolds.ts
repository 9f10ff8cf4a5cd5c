import { inertLines } from '../model/text/inert.js';
import type { Verdict } from '../model/verdict.js';
import { type Block, indent, placeLine } from './blocks.js';
import { paint } from './paint.js';
import type { Screen } from './screen.js';

const MAX_LINES = 8;

/** The assertion that failed, with its expected and received values. */
export function assertionLines(assertion: string): string[] {
  const lines = inertLines(assertion.replace(/^Error: /, '')).filter((line) => line.trim());
  return lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES), '…'] : lines;
}

export function scaffoldsBlock({ scaffolds = [] }: Verdict, screen: Screen): Block {
  return scaffolds.flatMap((scaffold) => [
    `${paint(screen, 'green', 'red')} ${placeLine(scaffold, screen)}`,
    ...indent(indent(assertionLines(scaffold.assertion))),
  ]);
}
