import type { Verdict } from '../model/verdict.js';
import { type Block, indent, placeLine } from './blocks.js';
import { inertLines } from './inert.js';
import { paint } from './paint.js';
import type { Screen } from './screen.js';

const MAX_LINES = 8;

/** Each scaffold that is red, with the assertion that failed and its expected and received values. */
export function scaffoldsBlock({ scaffolds = [] }: Verdict, screen: Screen): Block {
  return scaffolds.flatMap((scaffold) => {
    const lines = inertLines(scaffold.assertion.replace(/^Error: /, '')).filter((line) => line.trim());
    const shown = lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES), '…'] : lines;
    return [`${paint(screen, 'green', 'red')} ${placeLine(scaffold, screen)}`, ...indent(indent(shown))];
  });
}
