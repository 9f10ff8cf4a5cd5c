import { type Check, checksAt } from '../../model/checks.js';
import { byFile, memoize } from '../../model/collections.js';
import type { Attempt, Position } from '../../model/evidence.js';
import type { Inventory, Leaf } from '../../model/inventory.js';
import { leafKey } from '../../model/leaf.js';

/** The checks of every lane's inventory, by test and by the place of a recorded step. */
export class CheckIndex {
  private readonly byLeaf = new Map<string, Check[]>();
  private readonly atPoint: (file: string) => (point: string) => Check[];

  constructor(inventories: Inventory[]) {
    const wholes = [...new Set(inventories)];
    for (const { leaves, checks = [] } of wholes)
      for (const leaf of leaves) {
        const key = leafKey(leaf);
        const own = (leaf.checks ?? []).map((index) => checks[index] as Check);
        this.byLeaf.set(key, this.byLeaf.get(key)?.concat(own) ?? own);
      }
    const inFile = byFile(wholes.flatMap(({ checks = [] }) => checks));
    this.atPoint = memoize((file) =>
      memoize((point) => {
        const [line = 0, column = 0] = point.split(':').map(Number);
        return checksAt(inFile(file), { file, line, column });
      }),
    );
  }

  checksOf(leaf: Leaf): Check[] {
    return this.byLeaf.get(leafKey(leaf)) ?? [];
  }

  /** The ways in which a test reaches a step's place. If none is known, those of the other tests. */
  waysTo({ file, line, column }: Position, own: Check[]): Check[] {
    const all = this.atPoint(file)(`${line}:${column}`);
    const ways = all.filter((check) => own.includes(check));
    return ways.length > 0 ? ways : all;
  }

  /** The check at each place where a step ran, or undefined for a place that the source does not explain. */
  ranIn({ expects }: Attempt): (Check | undefined)[] {
    return Object.entries(expects?.ran ?? {}).flatMap(([file, points]) =>
      points.map((point) => this.atPoint(file)(point)[0]),
    );
  }
}
