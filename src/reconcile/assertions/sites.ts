import { type Check, checksAt } from '../../model/checks.js';
import { byFile, groupBy, memoize } from '../../model/collections.js';
import type { Attempt, Position } from '../../model/evidence.js';
import type { Inventory, Leaf } from '../../model/inventory.js';
import { leafKey } from '../../model/leaf.js';

/** A different number for each point (Cantor's pairing), which is far quicker to look up than a string. */
function pointNumber(line: number, column: number): number {
  return ((line + column) * (line + column + 1)) / 2 + column;
}

/** The checks of every lane's inventory, by test and by the place of a recorded step. */
export class CheckIndex {
  private readonly byLeaf = new Map<Leaf, Check[]>();
  private byKey?: Map<string, [Leaf, Check[]][]>;
  private readonly hasOneInventory: boolean;
  private readonly placesIn: (file: string) => Map<number, Check[]>;
  private readonly inFile: (file: string) => Check[];

  constructor(inventories: Inventory[]) {
    const wholes = [...new Set(inventories)];
    this.hasOneInventory = wholes.length === 1;
    for (const { leaves, checks = [] } of wholes)
      for (const leaf of leaves) this.byLeaf.set(leaf, leaf.checks?.map((index) => checks[index] as Check) ?? []);
    this.inFile = byFile(([] as Check[]).concat(...wholes.map(({ checks = [] }) => checks)));
    this.placesIn = memoize((file) => groupBy(this.inFile(file), ({ line, column }) => [pointNumber(line, column)]));
  }

  checksOf(leaf: Leaf): Check[] {
    const own = this.hasOneInventory && this.byLeaf.get(leaf);
    if (own) return own;
    // Keys are slow to make, and only a copy of a leaf or a test of several lanes needs one.
    this.byKey ??= groupBy(this.byLeaf, ([each]) => [leafKey(each)]);
    return this.byKey.get(leafKey(leaf))?.flatMap(([, checks]) => checks) ?? [];
  }

  /** Every way to a check's place. All checks there get the same array, so it can stand for the place. */
  allAt(check: Check): Check[] {
    return this.at(check.file, check.line, check.column);
  }

  /** Most steps stand exactly at a matcher's name, which spares the search. */
  private at(file: string, line: number, column: number): Check[] {
    return this.placesIn(file).get(pointNumber(line, column)) ?? checksAt(this.inFile(file), { file, line, column });
  }

  /** The ways in which a test reaches a step's place. If none is known, those of the other tests. */
  waysTo({ file, line, column }: Position, own: Check[]): Check[] {
    const all = this.at(file, line, column);
    const ways = all.filter((check) => own.includes(check));
    return ways.length > 0 ? ways : all;
  }

  /** The check at each place where a step ran, or undefined for a place that the source does not explain. */
  ranIn({ expects }: Attempt): (Check | undefined)[] {
    const checks: (Check | undefined)[] = [];
    for (const file in expects?.ran)
      for (const point of expects.ran[file] ?? [])
        checks.push(this.at(file, Number.parseInt(point, 10), Number(point.slice(point.indexOf(':') + 1)))[0]);
    return checks;
  }
}
