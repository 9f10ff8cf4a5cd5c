import type { Inventory, Leaf } from '../model/inventory.js';
import { withinAny } from '../model/paths.js';
import { supportLeafCheck, supportOf } from '../model/projects.js';

/** The leaves that a red check judges: the parked ones, or with `active` all. Never a setup project's. */
export function scaffoldsOf({ leaves, rules, paths }: Inventory, active = false): Leaf[] {
  const isSetup = supportLeafCheck(rules);
  const isInPaths = withinAny(paths);
  return leaves.filter((leaf) => (active || leaf.parked) && isInPaths(leaf.file) && !isSetup(leaf));
}

/** The inventory with only `chosen`, and the tests of the setup and teardown projects that they run with. */
export function withOnly(inventory: Inventory, chosen: Set<Leaf>): Inventory {
  const support = supportOf(
    [...chosen].flatMap(({ projects }) => projects),
    inventory.rules,
  );
  const leaves = inventory.leaves.flatMap((leaf) => {
    if (chosen.has(leaf)) return [leaf];
    const projects = leaf.projects.filter((id) => support.has(id));
    return projects.length > 0 ? [{ ...leaf, projects }] : [];
  });
  return { ...inventory, leaves };
}
