// Which mutants a run takes.
import { groupBy } from '../../model/collections.js';
import type { Mutant } from '../../model/mutants.js';

export interface Shard {
  /** From 1. */
  current: number;
  total: number;
}

/** A wrong decision or sum matters most. An emptied block or object breaks so much that almost any test notices. */
const BY_WEIGHT = [
  'ArithmeticOperator',
  'AssignmentOperator',
  'UpdateOperator',
  'EqualityOperator',
  'LogicalOperator',
  'ConditionalExpression',
  'MethodExpression',
  'BooleanLiteral',
  'UnaryOperator',
  'StringLiteral',
  'BlockStatement',
  'ArrowFunction',
  'ArrayDeclaration',
  'ObjectLiteral',
  'Regex',
  'OptionalChaining',
];

/** A condition that never holds comes first: if that goes unnoticed, so does all that it guards. */
function rankOf({ mutator, replacement }: Mutant): number {
  return mutator === 'ConditionalExpression' && replacement === 'false' ? -1 : BY_WEIGHT.indexOf(mutator);
}

function byLine<T extends Mutant>(mutants: T[]): T[][] {
  return [...groupBy(mutants, ({ file, line }) => [`${line} ${file}`]).values()];
}

/** The likeliest to matter on each line. */
export function onePerLine<T extends Mutant>(mutants: T[]): T[] {
  return byLine(mutants).map((line) => line.reduce((best, next) => (rankOf(next) < rankOf(best) ? next : best)));
}

/** Deals out whole lines before any test runs, so that every machine divides them alike. */
export function inShard<T extends Mutant>(mutants: T[], { current, total }: Shard): T[] {
  return byLine(mutants).flatMap((line, index) => (index % total === current - 1 ? line : []));
}
