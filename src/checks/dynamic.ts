import type { ListedLeaf, Run } from '../model/evidence.js';
import { projectsNamedBy, sawEveryTest } from '../model/filters.js';
import type { Inventory, Leaf, Unresolved } from '../model/inventory.js';
import { identityOf, leafKey } from '../model/leaf.js';
import { rebaser } from '../model/rebase.js';
import type { Rules } from '../model/rules.js';
import { type Project, playwrightIn } from '../project/project.js';
import { listLeaves } from '../workspace/listing.js';

/** --literal-only: a leaf from a loop, a table or a computed title is still owed, and also counts as unresolved. */
export function rejectingComputed(inventory: Inventory): Inventory {
  const sites = new Map<string, Unresolved>();
  for (const leaf of inventory.leaves.filter(({ computed }) => computed)) {
    const { titlePath: _titlePath, ...place } = identityOf(leaf);
    sites.set(JSON.stringify(place), {
      ...place,
      projects: leaf.projects,
      reason: 'a loop, table or computed title, which --literal-only rejects',
    });
  }
  return { ...inventory, unresolved: [...inventory.unresolved, ...sites.values()] };
}

async function listingFor(project: Project, rules: Rules, runs: Run[]): Promise<ListedLeaf[] | undefined> {
  const recorded = runs.filter(({ listing }) => listing);
  if (recorded.length > 0 && recorded.length === runs.length) return recorded.flatMap(({ listing }) => listing ?? []);
  if (runs.length > 0 && recorded.length === 0 && !runs.some(sawEveryTest)) return undefined;
  // --browser makes the projects that `rules` name.
  const browser = runs.flatMap(({ selection }) => selection.filters).filter((each) => each.startsWith('--browser='));
  // A listing made here shows what .only hid. The runs' own tests add what only their environment had.
  const here = await listLeaves(playwrightIn(project), rules, runs.flatMap(projectsNamedBy), browser.slice(-1));
  const ran = runs.flatMap(
    ({ listing, executions }) =>
      listing ?? executions.map((each) => ({ ...identityOf(each), projects: [each.project], tags: [] })),
  );
  return here && [...here, ...ran];
}

/** --allow-dynamic: the tests of unresolved files come from Playwright's unfiltered listing. */
export async function withListed(inventory: Inventory, project: Project, runs: Run[]): Promise<Inventory> {
  const broken = new Set(inventory.unresolved.filter(({ syntaxError }) => syntaxError).map(({ file }) => file));
  const files = new Set(inventory.unresolved.map(({ file }) => file).filter((file) => !broken.has(file)));
  if (files.size === 0) return inventory;
  const listing = await listingFor(project, inventory.rules, runs);
  if (!listing) {
    const why =
      ' (--allow-dynamic has no listing: a spec does not load, or the run was filtered and did not record one)';
    return { ...inventory, unresolved: inventory.unresolved.map((site) => ({ ...site, reason: site.reason + why })) };
  }

  const fromSource = new Set(inventory.leaves.map(leafKey));
  const listed = new Map<string, Leaf>();
  for (const leaf of listing.map(rebaser(inventory.configDir).leaf)) {
    const key = leafKey(leaf);
    if (!files.has(leaf.file) || fromSource.has(key)) continue;
    const earlier = listed.get(key) ?? leaf;
    listed.set(key, { ...earlier, projects: [...new Set([...earlier.projects, ...leaf.projects])], listed: true });
  }
  return {
    ...inventory,
    leaves: [...inventory.leaves, ...listed.values()],
    unresolved: inventory.unresolved.filter(({ file }) => !files.has(file)),
  };
}
