import { groupBy } from '../../model/collections.js';
import type { MutantResult } from '../../model/mutants.js';
import { plural, shorten } from '../../model/text.js';
import type { Verdict } from '../../model/verdict.js';
import { shownLine, sourceLines } from '../excerpt.js';
import type { Screen } from '../screen.js';
import { type Markup, markup } from './markup.js';

const CONTEXT_LINES = 3;
const MAX_OPEN_FILES = 5;
const MAX_REPLACEMENT_LENGTH = 120;

function markOf({ status, original, replacement, ranBy }: MutantResult): Markup {
  const [from, to] = [original, replacement].map((code) => shorten(code.replace(/\s+/g, ' '), MAX_REPLACEMENT_LENGTH));
  const fate = status === 'unreached' ? 'unreached' : `unnoticed by ${plural(ranBy.length, 'test')}`;
  return markup`<mark class="${status === 'unreached' ? 'warning' : 'error'}">     ↳ ${fate}: ${from} → ${to}</mark>`;
}

/** The lines around a file's mutants, each mutant below its own. */
function annotatedSource(file: string, mutants: MutantResult[], screen: Screen): Markup[] {
  const lines = sourceLines(file, screen);
  const byLine = groupBy(mutants, ({ line }) => [String(line)]);
  const around = mutants.flatMap(({ line }) =>
    Array.from({ length: 2 * CONTEXT_LINES + 1 }, (_, index) => line - CONTEXT_LINES + index),
  );
  const numbers = [...new Set(around)].filter((line) => line - 1 in lines || byLine.has(String(line)));
  return numbers
    .sort((a, b) => a - b)
    .map((line, index) => {
      const gap = index > 0 && numbers[index - 1] !== line - 1 && markup`<span>   ⋮</span>`;
      const code = `${String(line).padStart(4)} ${shownLine(lines[line - 1] ?? '', screen)}`;
      return markup`${gap}<span>${code}</span>${byLine.get(String(line))?.map(markOf)}`;
    });
}

export function mutantsSection({ mutants = [] }: Verdict, screen: Screen): Markup | false {
  const survivors = mutants.filter(({ status }) => status === 'unnoticed' || status === 'unreached');
  const files = [...groupBy(survivors, ({ file }) => [file])].map(
    ([file, own], index) =>
      markup`<details class="card" ${index < MAX_OPEN_FILES && 'open'}><summary><b>${file}</b> ${plural(own.length, 'mutant')}</summary><pre class="source">${annotatedSource(file, own, screen)}</pre></details>`,
  );
  return files.length > 0 && markup`<section id="mutants"><h2>Mutants that no test noticed</h2>${files}</section>`;
}
