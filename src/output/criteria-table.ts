import { inertLine } from '../model/text/inert.js';
import { placeName } from '../model/text/place-name.js';
import type { Verdict } from '../model/verdict.js';
import type { Block } from './blocks.js';
import { paint } from './paint.js';
import type { Screen } from './screen.js';

const TEXT_WIDTH = 44;

/** The criterion × test table of --story: one row for each test of each criterion. */
export function criteriaBlock({ criteria }: Verdict, screen: Screen): Block {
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
