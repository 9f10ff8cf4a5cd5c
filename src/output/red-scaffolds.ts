import { inertLine, inertLines, navigationNote, plural } from '../model/text.js';
import type { RedScaffold, Verdict } from '../model/verdict.js';
import { type Block, indent, placeLine } from './blocks.js';
import { paint, type Screen } from './screen.js';

const MAX_LINES = 8;

/** The assertion that failed, with its expected and received values, and what that failure leaves unproven. */
export function scaffoldLines({ assertion, navigation, unreached }: RedScaffold): string[] {
  const lines = inertLines(assertion.replace(/^Error: /, '')).filter((line) => line.trim());
  return [
    ...(lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES), '…'] : lines),
    ...(navigation ? [inertLine(navigationNote(navigation))] : []),
    ...(unreached ? [`Never reached: ${plural(unreached, 'assertion')}`] : []),
  ];
}

export function scaffoldsBlock({ scaffolds = [] }: Verdict, screen: Screen): Block {
  return scaffolds.flatMap((scaffold) => [
    `${paint(screen, 'green', 'red')} ${placeLine(scaffold, screen)}`,
    ...indent(indent(scaffoldLines(scaffold))),
  ]);
}
