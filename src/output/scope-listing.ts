import type { Inventory, Leaf, Unresolved } from '../model/inventory.js';
import { formatNumber, inertLine, inertLines, plural } from '../model/text.js';
import { KINDS } from '../reconcile/kinds.js';
import { type Block, excludedBlock, indent, joinBlocks, placeLine } from './blocks.js';
import { codeFrame } from './excerpt.js';
import { paint, type Screen } from './screen.js';

/** Every leaf on a line of its own, so that the listing can be searched, then what could not be listed. */
export function renderScope(inventory: Inventory, screen: Screen): string {
  const { leaves, unresolved, uncollected, excluded } = inventory;
  const explain = (entry: Unresolved): Block => unresolvedBlock(entry, screen);
  return joinBlocks([
    leaves.map((leaf) => leafLine(leaf, screen)),
    problemBlock('syntax-error', unresolved.filter((entry) => entry.syntaxError).flatMap(explain), screen),
    problemBlock('unresolved', unresolved.filter((entry) => !entry.syntaxError).flatMap(explain), screen),
    problemBlock(
      'uncollected-file',
      uncollected.map(({ file, tests }) => inertLine(`${file} (${plural(tests, 'test')})`)),
      screen,
    ),
    excludedBlock(excluded, screen),
    [paint(screen, 'bold', totalLine(inventory))],
  ]);
}

function leafLine(leaf: Leaf, screen: Screen): string {
  const marks = [
    leaf.parked,
    leaf.only && 'only',
    leaf.expectsFailure && 'expected to fail',
    leaf.projects.length === 0 && 'in no project',
    leaf.listed && "from Playwright's listing",
  ].filter(Boolean);
  const place = placeLine(leaf, screen);
  return marks.length > 0 ? `${place} ${paint(screen, 'yellow', `(${marks.join(', ')})`)}` : place;
}

function unresolvedBlock(entry: Unresolved, screen: Screen): Block {
  return [placeLine(entry, screen), ...indent([...codeFrame(entry, screen), ...inertLines(entry.reason)])];
}

function problemBlock(kind: keyof typeof KINDS, lines: Block, screen: Screen): Block {
  if (lines.length === 0) return [];
  const { summary, remedy } = KINDS[kind];
  return [paint(screen, 'yellow', summary), ...indent([...lines, `${paint(screen, 'cyan', 'Remedy:')} ${remedy}`])];
}

function totalLine({ leaves, unresolved, uncollected, excluded }: Inventory): string {
  const files = new Set(leaves.map(({ file }) => file)).size;
  const parts = [
    `${plural(leaves.length, 'test')} in ${plural(files, 'file')}`,
    unresolved.length > 0 && `${formatNumber(unresolved.length)} unresolved`,
    uncollected.length > 0 && `${plural(uncollected.length, 'file')} not collected`,
    excluded.length > 0 && `${plural(excluded.length, 'file')} excluded`,
  ];
  return parts.filter(Boolean).join(', ');
}
